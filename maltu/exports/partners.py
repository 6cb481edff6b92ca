"""Who each one-to-one chat is with, so that all chats with one person can be held out together."""

import re
from collections import Counter
from collections.abc import Sequence

from maltu.exports.chats import Chat, Export

OWNER_LABELS = frozenset({"회원님", "you", "You", "나"})

_DECORATION = re.compile(r"[^\w!-~]|님\W*$")


def person(name: str) -> str:
    """One contact under 엄마, 엄마♥ or 엄마 님."""
    return _DECORATION.sub("", name).casefold() or name


def _evident(chat: Chat, speakers: frozenset[str]) -> str | None:
    """The title names the other person, and old exports label their owner."""
    if chat.partner in speakers:
        return chat.partner
    if isinstance(chat, Export) and chat.title in speakers:
        return chat.title
    others = speakers - OWNER_LABELS
    return min(others) if len(others) == 1 < len(speakers) else None


def partners(chats: Sequence[Chat]) -> list[str]:
    """As labels.csv gives them, or else guessed."""
    speakers = [frozenset(message.sender for message in chat.messages) for chat in chats]
    evident = list(map(_evident, chats, speakers))
    sides: Counter[str] = Counter()  # above 0 for an exporter, below for a partner
    for names, partner in zip(speakers, evident, strict=True):
        if partner:
            sides.update({person(name): -1 if name == partner else 1 for name in names})
    chats_of = Counter(person(name) for names in speakers for name in names)
    # Failing other evidence, the exporter is whoever is in more chats.
    guesses = [
        partner or min(names, key=lambda name: (sides[person(name)], chats_of[person(name)], name), default="")
        for names, partner in zip(speakers, evident, strict=True)
    ]
    # A merged chat shows a contact's other names, and one pair may have been exported from both sides.
    renamed = {
        person(old): guess
        for chat, guess in zip(chats, guesses, strict=True)
        if isinstance(chat, Export)
        for renaming in chat.copies.values()
        for old, new in renaming.items()
        if new == guess != old and old not in OWNER_LABELS
    }
    pairs: dict[frozenset[str], str] = {}
    return [
        chat.partner or pairs.setdefault(names, renamed.get(person(guess), guess))
        for chat, names, guess in zip(chats, speakers, guesses, strict=True)
    ]
