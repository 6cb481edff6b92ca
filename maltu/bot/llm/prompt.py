"""The messages that ask a model for a reply. The guesses at gender and age are not among them."""

from functools import cache
from typing import Any

from maltu.bot.conversation import Conversation
from maltu.bot.messages import Observation
from maltu.bot.persona import Persona
from maltu.errors import MaltuError
from maltu.files import data_file, read_toml
from maltu.language.types import Language
from maltu.models.reading import Reading

LONGEST_MESSAGE = 1500  # characters; with the recent turns, this suits a small context


@cache
def _texts() -> dict[str, Any]:
    return read_toml(data_file(__file__, "prompt.toml"))


def prompt_line(reading: Reading | None, language: Language = "ko") -> str:
    """How to speak to this user, for a host's own system message. Without a reading it asks for polite speech."""
    texts = _texts()
    if language not in texts["speech"]:
        raise MaltuError(f"There is no prompt line for the language {language!r}; use ko or en.")
    if reading is None:
        return str(texts["speech"][language]["polite"])
    parts = [texts["relationship"][reading.label], texts["speech"][language][reading.register]]
    if reading.mood != "neutral":
        parts.append(texts["line"]["mood"].format(mood=reading.mood))
    if reading.concern:
        parts[0] = texts["line"]["concern"].format(concern=reading.concern.replace("_", "-"))
    return " ".join(parts)


def prompt(
    persona: Persona, conversation: Conversation, observation: Observation, *, romantic: bool
) -> list[dict[str, str]]:
    """One system message, then strictly alternating roles, which some chat templates insist on."""
    texts, language, reading = _texts(), observation.language, observation.reading
    system = texts["system"].format(
        name=persona.name[language],
        character=persona.character[language],
        gender=persona.gender,
        likes=", ".join(persona.likes[language]),
        relationship=texts["relationship"][reading.label],
        speech=texts["speech"][language][reading.register],
        mood=reading.mood,
        time=f"{observation.time:%A %Y-%m-%d %H:%M}",
        romance=texts["romance"]["allowed" if romantic else "barred"],
    )
    if observation.sent:
        system += texts["late"].format(sent=f"{observation.sent:%A %Y-%m-%d %H:%M}")
    if facts := conversation.talk.memory.facts():
        system += "\n- ".join([f"\n{texts['memory']}", *map(str, facts)])
    messages = [{"role": "system", "content": system}]
    for message, reply in conversation.model.turns:
        messages += [{"role": "user", "content": message or texts["unseen"]}, {"role": "assistant", "content": reply}]
    return [*messages, {"role": "user", "content": observation.analysis.text[:LONGEST_MESSAGE]}]
