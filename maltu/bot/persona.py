"""Who the bot is: one TOML file."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from maltu.errors import MaltuError
from maltu.files import data_file, read_toml
from maltu.language.types import REGISTERS, Language, Register, nearest_register
from maltu.tables import plain

FORMAT = 1
GENDERS = ("female", "male", "none")
LONGEST_TEXT = 500
MOST_LIKES = 30

_LANGUAGES: tuple[Language, ...] = get_args(Language)
_NUMBERS = (
    "crisis_lines",
    "emergency_number",
    "police_number",
    "abuse_lines",
    "child_lines",
    "school_lines",
    "scam_lines",
)
_KEYS = ("format", "name", "gender", "character", "likes", "registers", *_NUMBERS)


@dataclass(frozen=True, slots=True)
class Persona:
    name: dict[Language, str]
    gender: str
    character: dict[Language, str]  # in the first person: the bot says it when asked what it is like
    likes: dict[Language, tuple[str, ...]]
    registers: tuple[Register, ...]
    numbers: dict[str, dict[Language, str]]  # where to turn for help, by the key in the file

    @property
    def crisis_lines(self) -> dict[Language, str]:
        return self.numbers["crisis_lines"]

    def nearest_register(self, register: Register) -> Register:
        """The allowed register closest to this one; of two, the more respectful."""
        return nearest_register(register, self.registers)


def _text(key: str, value: Any) -> str:
    if not isinstance(value, str) or not 0 < len(value.strip()) <= LONGEST_TEXT:
        raise ValueError(f"`{key}` must be quoted text of 1 to {LONGEST_TEXT} characters")
    return value.strip()


def _likes(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list) or not 0 < len(value) <= MOST_LIKES:
        raise ValueError(f"`likes` must be a list of 1 to {MOST_LIKES} texts")
    return tuple(_text("likes", like) for like in value)


def _by_language(key: str, own: dict[str, Any], default: dict[str, Any]) -> dict[Language, Any]:
    value = own.get(key, {})
    if not isinstance(value, dict):
        return dict.fromkeys(_LANGUAGES, value)
    if not set(value) <= set(_LANGUAGES):
        raise ValueError(f"`{key}` takes only the languages ko and en")
    # A bot renamed in one language must not stay Lenna in the other.
    fallback = dict.fromkeys(_LANGUAGES, next(iter(value.values()))) if key == "name" and value else default[key]
    return {language: value.get(language, fallback[language]) for language in _LANGUAGES}


def _persona(own: dict[str, Any], default: dict[str, Any]) -> Persona:
    merged = default | own
    if unknown := [key for key in own if key not in _KEYS]:
        raise ValueError(f"`{unknown[0]}` is not one of {', '.join(_KEYS)}")
    if merged["format"] != FORMAT:
        raise ValueError(f"this version of Maltu reads `format = {FORMAT}`")
    if (gender := plain(str(merged["gender"]))) not in GENDERS:
        raise ValueError(f"`gender` must be one of {', '.join(GENDERS)}")
    registers = [plain(str(each)) for each in merged["registers"]] if isinstance(merged["registers"], list) else []
    if not registers or any(register not in REGISTERS for register in registers):
        raise ValueError(f"`registers` must list one or more of {', '.join(REGISTERS)}")

    def texts(key: str) -> dict[Language, str]:
        return {language: _text(key, value) for language, value in _by_language(key, own, default).items()}

    return Persona(
        name=texts("name"),
        gender=gender,
        character=texts("character"),
        likes={language: _likes(value) for language, value in _by_language("likes", own, default).items()},
        registers=tuple(register for register in REGISTERS if register in registers),
        numbers={key: texts(key) for key in _NUMBERS},
    )


def load_persona(path: Path | None) -> Persona:
    """Lenna, with whatever the file at `path` changes."""
    default = read_toml(data_file(__file__, "lenna.toml"))
    try:
        return _persona(read_toml(path) if path else {}, default)
    except OSError as error:
        raise MaltuError(f"The persona {path} cannot be read ({error.strerror}); correct MALTU_PERSONA.") from None
    except (tomllib.TOMLDecodeError, ValueError) as error:
        raise MaltuError(f"The persona {path} is not valid ({error}); correct it.") from None
