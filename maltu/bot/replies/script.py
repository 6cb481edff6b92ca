"""One language's situations, topics and lines, read from the tables in `data`. docs/replies.md gives their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple
from zlib import crc32

from maltu.bot.replies.patterns import Patterns
from maltu.files import data_file, read_table
from maltu.language.types import Language

SITUATION_FILES = (
    "first",
    "formulas",
    "advice",
    "questions",
    "life",
    "statements",
    "fallbacks",
)  # in order of precedence
ALWAYS = "always"  # a trait of every sentence
_MATCHING_FIELDS = ("when", "with", "unless", "is")


def checksum(text: str) -> int:
    return crc32(text.encode())


class Condition(NamedTuple):
    """Traits separated by spaces: `a` is required, `!a` is ruled out, `a|b` needs either."""

    required: frozenset[str]
    excluded: frozenset[str]
    either: tuple[frozenset[str], ...]

    def holds(self, traits: set[str]) -> bool:
        required, excluded, either = self
        return (
            required <= traits and excluded.isdisjoint(traits) and not (either and any(map(traits.isdisjoint, either)))
        )


@cache
def _condition(text: str) -> Condition:
    words = text.split()
    return Condition(
        frozenset(word for word in words if word[0] != "!" and "|" not in word),
        frozenset(word[1:] for word in words if word[0] == "!"),
        tuple(frozenset(word.split("|")) for word in words if "|" in word),
    )


class Line(NamedTuple):
    text: str
    key: int
    condition: Condition | None = None


Lines = dict[str, list[Line]]


def lines_of(*texts: str) -> list[Line]:
    return [Line(text, checksum(text)) for text in texts if text]


@dataclass(slots=True)
class Situation:
    name: str
    file: str
    tone: str  # plain, glad, sad or serious
    condition: Condition
    negated: bool  # its words must be negated; otherwise they must not be
    loose: bool  # its words count in any clause, negated or not
    company: tuple[str, ...]  # patterns of which the sentence must have one
    vetoes: tuple[str, ...]  # and may have none
    lines: Lines
    examples: list[str]


@dataclass(slots=True)
class Topic:
    """A kind of thing, such as food, or one thing of that kind, such as pizza."""

    kind: str
    general: bool
    own: Lines
    shared: Lines  # with the others of its kind


@dataclass(slots=True)
class _Block:
    name: str
    tone: str
    rows: list[list[str]] = field(default_factory=list)

    def cells(self, name: str) -> list[str]:
        return [cell for row in self.rows if row[0] == name for cell in row[1:]]


class Script:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.follow_ups: dict[int, Lines] = {}  # by the checksum of a question
        self.situations: list[Situation] = []
        # The situations without words, by file and then by a trait that they need, so that few need trying.
        self.frames: dict[str, dict[str, list[int]]] = {file: {} for file in SITUATION_FILES}
        self._formulas: list[str] = []
        patterns = list(self._read_situations())
        self.frame_traits = {file: frozenset(frames) for file, frames in self.frames.items()}
        self.formulas = re.compile("|".join(self._formulas))  # each in a group named for its situation
        # Apart, so that a statement is never searched for the words of a question.
        self.question_patterns = Patterns([entry for entry in patterns if self._needs_question(entry[1])])
        self.patterns = Patterns([entry for entry in patterns if not self._needs_question(entry[1])])
        self.topics: dict[str, Topic] = {}
        self.common: Lines = {}
        self._read_topics()
        self.predicates: dict[str, Lines] = {}  # by stem
        for block in self._blocks("predicates"):
            self.predicates.update(dict.fromkeys(block.name.split("|"), self._lines(block.rows)))
        tables = [*self.predicates.values(), *(table for t in self.topics.values() for table in (t.own, t.shared))]
        self.topic_fields = frozenset[str]().union(*tables)  # the names of lines that a topic or a predicate may have
        self.words: dict[str, frozenset[str]] = {}
        for block in self._blocks("common"):
            if block.name == "words":
                self.words = {row[0]: frozenset("|".join(block.cells(row[0])).split("|")) for row in block.rows}
            else:
                self.common.update(self._lines(block.rows))
        self.seeking = re.compile("|".join(row[0] for row in self._table("seeking")), re.IGNORECASE)

    def _needs_question(self, rank: int) -> bool:
        return "question" in self.situations[rank].condition.required

    def _table(self, name: str) -> list[list[str]]:
        return read_table(data_file(__file__, f"{self.language}/{name}.tsv"))

    def _blocks(self, name: str) -> list[_Block]:
        blocks: list[_Block] = []
        for row in self._table(name):
            if row[0][0] == "[":
                blocks.append(_Block(row[0][1:-1], row[1] if len(row) > 1 else "plain"))
            else:
                blocks[-1].rows.append(row)
        return blocks

    def _lines(self, rows: list[list[str]]) -> Lines:
        lines: Lines = {}
        above: list[Line] = []
        for head, *texts in rows:
            name, _, condition = head.partition(" ")
            if name in ("yes", "no", "answer"):
                for question in above:
                    self.follow_ups.setdefault(question.key, {})[name] = lines_of(*texts)
            else:
                parsed = _condition(condition) if condition else None
                above = [Line(text, checksum(text), parsed) for text in texts]
                lines.setdefault(name, []).extend(above)
        return lines

    def _read_situations(self) -> Iterator[tuple[str, int]]:
        blocks = [(name, block) for name in SITUATION_FILES for block in self._blocks(name)]
        for file, block in blocks:
            rank = len(self.situations)
            when = block.cells("when")
            yield from ((pattern, rank) for pattern in when)
            traits = " ".join(block.cells("if")).split()
            if formulas := block.cells("is"):
                self._formulas.append(f"(?P<is_{rank}>{'|'.join(formulas)})")
                traits.insert(0, f"is_{rank}")
            switches = {"loose", "denied"}.intersection(traits)
            if not when:
                needed = [trait for trait in traits if trait[0] != "!"]
                rarest = next((trait for trait in needed if trait != "question"), needed[0] if needed else ALWAYS)
                for trait in rarest.split("|"):
                    self.frames[file].setdefault(trait, []).append(rank)
            elif "loose" not in switches and "question" not in traits:
                traits += ["!question"] if "you" in traits else ["!question", "!you"]
            self.situations.append(
                Situation(
                    block.name,
                    file,
                    block.tone,
                    _condition(" ".join(trait for trait in traits if trait not in switches)),
                    negated="denied" in switches,
                    loose="loose" in switches or "question" in traits,
                    company=tuple(block.cells("with")),
                    vetoes=tuple(block.cells("unless")),
                    lines=self._lines([row for row in block.rows if row[0] not in (*_MATCHING_FIELDS, "if", "e.g.")]),
                    examples=block.cells("e.g."),
                )
            )

    def _read_topics(self) -> None:
        for block in self._blocks("topics"):
            shared = self._lines([row for row in block.rows if row[0] not in ("-", "words")])
            if "open" in shared:
                self.common.setdefault("fresh", []).extend(shared["open"][:1])
            for head, names, *texts in (row for row in block.rows if row[0] in ("-", "words")):
                own = {
                    name: lines_of(text) for name, text in zip(("remark", "ask", "like"), texts, strict=False) if text
                }
                topic = Topic(block.name, head == "words", own, shared)
                self.topics.update(dict.fromkeys(names.split("|"), topic))

    def tables(self) -> list[Lines]:
        tables = [self.common, *self.follow_ups.values(), *self.predicates.values()]
        tables += [situation.lines for situation in self.situations]
        return tables + [table for topic in self.topics.values() for table in (topic.own, topic.shared)]

    def all_lines(self) -> set[Line]:
        return {line for table in self.tables() for lines in table.values() for line in lines}

    def topic_of(self, words: str) -> Topic | None:
        return self.topics.get(words.lower().replace(" ", "") if self.language == "ko" else words.lower())


load_script = cache(Script)
