"""A sentence of the user's, in the shape that both languages share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from maltu.bot.replies.script import Topic
from maltu.language.types import Register

MOST_SENTENCES = 4  # a long message is answered by its end
LONGEST_THING = 30  # characters; what is longer is neither repeated back nor remembered


@dataclass(slots=True)
class Sentence:
    start: int  # morpheme positions
    end: int
    text: str
    traits: set[str]  # what the conditions of situations and lines test
    thing: str = ""  # what it is about, in the user's words
    subject: str = ""  # its subject or the first name in it
    who: str = ""  # a third person who is its subject
    topic: Topic | None = None
    topic_word: str = ""
    main_clause: int = 0  # the position where it starts
    predicate: int = 0  # and that of its main predicate
    verb: str = ""  # the stem of that predicate
    reword: Callable[[str, Register], str | None] | None = None  # says the clause back, in the form that a slot names
    focus: Callable[[], str] | None = None  # finds the noun that a reply can best name it by
    slots: dict[str, str | None] = field(default_factory=dict)  # what those two have given, by slot

    def set_topic(self, topic: Topic, word: str, *, central: bool = True) -> None:
        """A topic that is not central can answer a question, but is not worth a remark."""
        self.topic, self.topic_word = topic, word
        if central:
            self.traits.update(("topic", topic.kind, "general" if topic.general else "item"))
