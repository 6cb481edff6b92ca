"""What of a chat the models read, and in which runs."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from maltu.exports.chats import Message

_LONGEST_SESSION = 100  # messages of one speaker; a longer one is cut, so that it can be sampled


def written(messages: Sequence[Message]) -> list[Message]:
    """The messages that show how someone writes."""
    return [message for message in messages if message.kind in ("text", "sticker")]


def sessions_of(messages: Sequence[Message], speaker: str, gap: timedelta) -> list[list[int]]:
    """The positions of a speaker's messages, by session. Only their own count, as a bot hears no others."""
    sessions: list[list[int]] = []
    previous = datetime.min
    for position, message in enumerate(messages):
        if message.sender == speaker:
            if abs(message.time - previous) > gap or len(sessions[-1]) == _LONGEST_SESSION:
                sessions.append([])
            sessions[-1].append(position)
            previous = message.time
    return sessions
