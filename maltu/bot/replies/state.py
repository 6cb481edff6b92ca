"""What the replies keep about one conversation. It holds words and checksums, never a whole message."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")


@dataclass(slots=True)
class Event:
    what: str
    day: str  # ISO date
    mentioned: str = ""  # the day on which it last came up
    ahead: bool = True  # when it was told of
    situation: str = ""  # the card that it showed
    who: str = ""


class Fact(NamedTuple):
    kind: str
    value: str
    whose: str = ""  # empty for the user's own
    day: str = ""

    def __str__(self) -> str:
        return f"{self.kind}{self.whose and f' ({self.whose})'}{self.day and f' on {self.day}'}: {self.value}"


@dataclass(slots=True)
class Memory:
    """What the user has said of themselves and of those around them."""

    name: str = ""
    age: int | None = None
    job: str = ""
    home: str = ""
    pet: str = ""
    hometown: str = ""
    likes: list[str] = field(default_factory=list)
    dislikes: list[str] = field(default_factory=list)
    avoids: list[str] = field(default_factory=list)  # allergies and diets
    events: list[Event] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # of people and pets, by what they are to the user
    birthdays: dict[str, str] = field(default_factory=dict)  # as MM-DD; the user's own is under ""

    def facts(self) -> list[Fact]:
        """For recall and for a prompt. Within a kind, the newest comes first."""
        own = {"name": self.name, "age": str(self.age or ""), "job": self.job, "pet": self.pet}
        own |= {"home": self.home, "hometown": self.hometown}
        lists = {"likes": self.likes, "dislikes": self.dislikes, "avoids": self.avoids}
        return [
            *(Fact(kind, value) for kind, value in own.items() if value),
            *(Fact(kind, value) for kind, values in lists.items() for value in reversed(values)),
            *(Fact("name", name, whose) for whose, name in reversed(self.names.items())),
            *(Fact("birthday", day, whose) for whose, day in reversed(self.birthdays.items())),
            *(Fact("plan" if e.ahead else "news", e.what, e.who, e.day) for e in reversed(self.events)),
        ]


@dataclass(slots=True)
class Offer:
    """The latest recommendation."""

    shelf: str
    wanted: list[str] = field(default_factory=list)  # tags; a minus rules one out
    things: list[str] = field(default_factory=list)  # that have been offered, the latest last
    turn: int = 0


@dataclass(slots=True)
class Game:
    kind: str
    words: list[str] = field(default_factory=list)  # of a word chain so far
    misses: int = 0


@dataclass(slots=True)
class Thread:
    """What the talk is about just now. Cards go by name."""

    situation: str = ""
    topic: str = ""
    who: str = ""
    turn: int = 0  # when the subject last came up
    act: str = ""  # the card of the user's last message
    words: list[str] = field(default_factory=list)  # from the tables, that the user has used on this subject
    asker: str = ""  # the card of the open question
    question: int = 0  # and the checksum of its line
    spoken: str = ""  # the card of the last reply, which "why?" and "and you?" lean on
    offer: Offer | None = None
    game: Game | None = None
    sum: list[str] = field(default_factory=list)  # the numbers and operators of the last one
    result: str = ""
    closed: bool = False
    no_questions: bool = False
    no_advice: bool = False


@dataclass(slots=True)
class TalkState:
    memory: Memory = field(default_factory=Memory)
    thread: Thread = field(default_factory=Thread)
    turns: int = 0
    said: list[int] = field(default_factory=list)  # checksums of the bot's recent lines, oldest first
    replies: list[int] = field(default_factory=list)  # and of its recent replies, whoever wrote them
    questions_in_a_row: int = 0


def keep(items: list[Item], item: Item, most: int) -> None:
    """Make `item` the newest of at most `most` distinct items."""
    if item in items:
        items.remove(item)
    items.append(item)
    del items[:-most]
