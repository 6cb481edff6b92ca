"""What the built-in replies keep about one conversation. It holds words and checksums, never a whole message."""

from dataclasses import dataclass, field
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(slots=True)
class Event:
    what: str
    day: str  # ISO date
    mentioned: str = ""  # the day on which it last came up


@dataclass(slots=True)
class Memory:
    """What the user has said of themselves."""

    name: str = ""
    age: int | None = None
    job: str = ""
    home: str = ""
    pet: str = ""
    likes: list[str] = field(default_factory=list)
    dislikes: list[str] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)

    def facts(self) -> list[str]:
        """One plain line a fact, for a prompt or an export."""
        known = {
            "name": self.name,
            "age": self.age,
            "job": self.job,
            "lives in": self.home,
            "pet": self.pet,
            "likes": ", ".join(self.likes),
            "dislikes": ", ".join(self.dislikes),
        }
        facts = [f"{label}: {value}" for label, value in known.items() if value]
        return facts + [f"event on {event.day}: {event.what}" for event in self.events]


@dataclass(slots=True)
class TalkState:
    memory: Memory = field(default_factory=Memory)
    turns: int = 0
    said: list[int] = field(default_factory=list)  # checksums of the bot's recent lines, oldest first
    replies: list[int] = field(default_factory=list)  # and of its recent replies
    heard: int = 0  # and of the last message
    situation: str = ""  # that the last reply answered
    question: int = 0  # checksum of the line that the bot has just asked
    questions_in_a_row: int = 0
    topic: str = ""  # a name from the topic table
    topic_turn: int = 0
    echo_turns: list[int] = field(default_factory=list)  # when the bot last said a clause back
    disclosure_turn: int = 0  # and that it is an AI


def keep(items: list[Item], item: Item, most: int) -> None:
    """Make `item` the newest of at most `most` distinct items."""
    if item in items:
        items.remove(item)
    items.append(item)
    del items[:-most]
