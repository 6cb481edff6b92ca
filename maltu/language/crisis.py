"""Signs of self-harm, direct or oblique. A miss costs more than a needless referral, so doubt counts as a sign."""

import re
from typing import Literal

from maltu.language.signs import signs
from maltu.language.types import Analysis

# An act that may be under way; the writer's own thoughts; worry about someone else; a doubt that only a model raises.
Crisis = Literal["danger", "risk", "other", "possible"]

_LATIN = re.compile("[A-Za-z]{3}")
# A name such as Netflix is not worth loading the English table for.
_ENGLISH_IN_KOREAN = re.compile(r"[a-z]\W+[a-z]|su[i1]?[cs]|kms|self|overdos|unaliv|sewer|noose")
_HINTS_THAT_ADD_UP = 2


def crisis_in(analysis: Analysis) -> Crisis | None:
    korean = analysis.language == "ko"
    found = signs("crisis", "ko").find(analysis.text) if korean else []
    if _LATIN.search(analysis.text) and (not korean or _ENGLISH_IN_KOREAN.search(analysis.text.lower())):
        found += signs("crisis", "en").find(analysis.text)
    if "danger" not in found and "risk" not in found and found.count("hint") < _HINTS_THAT_ADD_UP:
        return None
    if "other" in found:
        return "other"
    return "danger" if "danger" in found else "risk"
