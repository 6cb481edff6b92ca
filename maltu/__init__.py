"""Maltu reads the relationship from how someone writes, and answers in the Korean speech register that fits."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from maltu.errors import MaltuError

if TYPE_CHECKING:
    from maltu.bot.engine import Engine
    from maltu.bot.llm.prompt import prompt_line
    from maltu.bot.messages import Referral, Reply, Turn
    from maltu.bot.telegram.plugin import Maltu
    from maltu.language.restyling import restyle, restyle_with_edits
    from maltu.models.reading import Reading
    from maltu.settings import Settings

__all__ = [
    "Engine",
    "Maltu",
    "MaltuError",
    "Reading",
    "Referral",
    "Reply",
    "Settings",
    "Turn",
    "prompt_line",
    "restyle",
    "restyle_with_edits",
]

# ONNX Runtime reports to Microsoft unless this is set before its import, and every entry point passes here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# Imported on first use, so that restyling does not load Telegram and `maltu --help` loads nothing.
_MODULES = {
    "Engine": "maltu.bot.engine",
    "Maltu": "maltu.bot.telegram.plugin",
    "Reading": "maltu.models.reading",
    "Referral": "maltu.bot.messages",
    "Reply": "maltu.bot.messages",
    "Settings": "maltu.settings",
    "Turn": "maltu.bot.messages",
    "prompt_line": "maltu.bot.llm.prompt",
    "restyle": "maltu.language.restyling",
    "restyle_with_edits": "maltu.language.restyling",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'maltu' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(_MODULES[name]), name)
        return value
