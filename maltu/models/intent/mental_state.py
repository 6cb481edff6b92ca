"""Doubt, boredom and anger in two stages: cues in the text, then the depth and width of the dialogue.

The method is that of Callejas, Griol and López-Cózar (2011), with text in place of the voice. Their second stage never
says neutral, so here its answer counts only when the message itself shows something of the kind.
"""

import re
from dataclasses import dataclass, field
from zlib import crc32

from maltu.models.intent.limits import Limits
from maltu.models.reading import MentalState

_NARROW, _WIDE = 0.2, 0.5
_ANGER_TURNS = 2
_STYLE_TURNS = 10  # the neutral style is a mean over about this many
_STYLE_WEIGHT = 0.2
_TROUBLE_WEIGHT = 0.3  # once things have gone wrong, harsh words are more likely meant for the bot
_TALKATIVE = 12  # characters a message, from which a sudden "ok" stands out
_REPEATABLE = ("statement", "question")  # a request made again just asks for more
_SHORTEST_REPEAT = 5  # characters
_LISTLESS = ("backchannel", "unsure")
_FORCE = re.compile(r"[!?]{2}|ㅡㅡ|[;]{2}|\b[A-Z]{4}|[😡🤬😠💢]")
_LAUGHTER = re.compile(r"ㅋㅋ|ㅎㅎ|\^\^|[😂🤣😆😜]|\b(?:lol|lmao|haha|hehe|jk\b)", re.IGNORECASE)
_NOT_LETTERS = re.compile(r"\W+")


@dataclass(slots=True)
class Style:
    """How the user writes when nothing is wrong. For a stranger, that is the first message."""

    turns: int = 0
    length: float = 0.0
    force: float = 0.0

    def add(self, length: int, force: bool) -> None:
        self.turns = min(self.turns + 1, _STYLE_TURNS)
        self.length += (length - self.length) / self.turns
        self.force += (force - self.force) / self.turns


@dataclass(slots=True)
class Course:
    """How the dialogue has gone since the session began or its last trouble passed."""

    depth: int = 1
    width: int = 0
    errors: int = 0
    doubts: int = 0
    listless: int = 0  # turns in a row
    calm: int = 0  # likewise
    anger: int = 0  # turns for which it is still remembered
    heard: list[int] = field(default_factory=list)  # checksums of the last two messages


def second_stage(depth: int, width: int, *, lately_angry: bool, long_dialogue: int) -> MentalState:
    """The paper's table."""
    ratio = width / depth
    if lately_angry or _NARROW <= ratio <= _WIDE:
        return "angry"
    return "bored" if ratio > _WIDE or depth > long_dialogue else "doubtful"


def _repeats(course: Course, text: str, act: str) -> bool:
    letters = _NOT_LETTERS.sub("", text.lower())
    code = crc32(letters.encode())
    repeats = code in course.heard and act in _REPEATABLE and len(letters) >= _SHORTEST_REPEAT
    course.heard = [*course.heard[-1:], code]
    return repeats


def _advance(course: Course, act: str, *, error: bool, listless: bool, limits: Limits) -> None:
    if course.width and course.calm >= limits.calm_turns:
        course.depth, course.width, course.errors, course.doubts = 1, 0, 0, 0
    doubt = act in ("puzzled", "help")
    widens = error or doubt or listless or act == "complaint"
    course.depth += 2 if act == "correction" else 1  # a correction is a step back
    course.width += widens
    course.errors += error
    course.doubts += doubt
    course.listless = course.listless + 1 if listless else 0
    course.calm = 0 if widens else course.calm + 1


def _is_listless(course: Course, style: Style, text: str, act: str, *, asked: bool) -> bool:
    if "!" in text:
        return False
    if course.listless:
        return act in _LISTLESS or (act in ("yes", "no") and " " not in text)
    # From someone who always writes briefly, "yeah" after a question is simply an answer.
    return act == "unsure" or (act == "backchannel" and (not asked or style.length >= _TALKATIVE))


def _ruling(course: Course, limits: Limits, *, lately_angry: bool) -> MentalState:
    if course.depth <= limits.least_depth and not lately_angry:
        return "neutral"
    return second_stage(course.depth, course.width, lately_angry=lately_angry, long_dialogue=limits.long_dialogue)


def assess(
    course: Course, style: Style, text: str, act: str, complaint: float, *, asked: bool, limits: Limits
) -> MentalState:
    """Take in a turn. `act` is empty if unconfident, and `complaint` is the probability of that act."""
    if act != "bored" and _LAUGHTER.search(text):  # teasing
        act, complaint = "reaction", 0.0
    force = bool(_FORCE.search(text))
    error = _repeats(course, text, act) or act == "correction"
    listless = _is_listless(course, style, text, act, asked=asked)
    troubled = course.errors + course.doubts + course.anger > 0
    _advance(course, act, error=error, listless=listless, limits=limits)
    lately_angry = course.anger > 0
    course.anger = 0 if act in ("apology", "thanks") else max(course.anger - 1, 0)

    errors_needed = limits.many_errors + (_ruling(course, limits, lately_angry=False) != "angry")
    worn_out = (act == "correction" or (error and force)) and course.errors >= errors_needed
    evidence = complaint + _STYLE_WEIGHT * (force - style.force) + _TROUBLE_WEIGHT * troubled
    if worn_out or evidence >= limits.anger:
        course.anger = _ANGER_TURNS  # only here: anger that fed on its own memory would never end
        return "angry"
    if lately_angry and act in ("correction", "puzzled"):  # a question asked again still deserves its answer
        return "angry"
    if act in ("help", "puzzled"):
        return "doubtful"
    if listless:
        telling = style.length >= _TALKATIVE or _ruling(course, limits, lately_angry=lately_angry) == "bored"
        return "bored" if course.listless >= limits.listless_turns + (not telling) else "neutral"
    if act == "bored":
        return "bored"
    style.add(len(text), force)
    return "neutral"
