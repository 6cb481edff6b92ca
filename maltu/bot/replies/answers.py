"""The operator's own questions and answers, from a CSV file."""

import math
from collections import Counter
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from maltu.bot.replies.draft import Draft
from maltu.bot.replies.script import load_script
from maltu.errors import MaltuError
from maltu.language.analysis import MAX_CHARACTERS, analyse
from maltu.language.restyling import restyle
from maltu.language.types import Analysis
from maltu.tables import plain, read_rows

MOST_QUESTIONS = 2000
LONGEST_QUESTION = 200
LONGEST_ANSWER = MAX_CHARACTERS - 500  # leaves room for what the bot adds

_COLUMNS = {"question": ("questions", "q", "질문", "문의"), "answer": ("answers", "a", "reply", "답변", "답", "대답")}
_MEANINGFUL_TAGS = ("NN", "NP", "NR", "VV", "VA", "XR", "SL", "SN")
_NEGATORS = frozenset({"안", "못", "않", "못하", "not", "n't"})
_LEAST_COVERAGE = 0.7  # of the listed question, by weight
_LEAST_FOCUS = 0.34  # the share of the message's terms that the question accounts for
_ASKING_ACTS = ("question", "request", "help", "puzzled")

_restyled = lru_cache(maxsize=4096)(restyle)


class Entry(NamedTuple):
    question: str
    answer: str


def read_answers(path: Path) -> list[Entry]:
    """A cell may hold several wordings of its question, separated by `|` or by line breaks."""
    entries = []
    for line, cells in read_rows(path, _COLUMNS):
        wordings = cells["question"].replace("|", "\n").splitlines()
        questions = [" ".join(wording.split()) for wording in wordings if wording.strip()]
        if not questions or not cells["answer"]:
            raise MaltuError(f"Line {line} of {path} lacks its question or its answer; fill it in or delete the row.")
        if max(map(len, questions)) > LONGEST_QUESTION or len(cells["answer"]) > LONGEST_ANSWER:
            limits = f"{LONGEST_QUESTION} characters for a question and {LONGEST_ANSWER} for an answer"
            raise MaltuError(f"Line {line} of {path} is past the limit of {limits}; shorten it.")
        entries += [Entry(question, "\n".join(cells["answer"].splitlines())) for question in questions]
    if not 0 < len(entries) <= MOST_QUESTIONS:
        raise MaltuError(f"{path} has {len(entries)} questions; list between 1 and {MOST_QUESTIONS}.")
    return entries


def _terms(analysis: Analysis) -> frozenset[str]:
    """What a question is about, whatever its register, particles and spacing."""
    korean = analysis.language == "ko"
    light = load_script("ko" if korean else "en").words("light")
    terms = set()
    for form, tag, _, _ in analysis.morphemes:
        if form in _NEGATORS:
            terms.add("not")
        elif form in light or not (tag.startswith(_MEANINGFUL_TAGS) or form in ("언제", "왜", "몇")):
            continue
        elif korean and tag[0] == "N" and len(form) == 4:
            terms.update((form[:2], form[2:]))  # 영업시간 and 영업 시간
        else:
            terms.add(form.lower().removesuffix("s"))
    return frozenset(terms) or frozenset({plain(analysis.text).rstrip("?!.~")})


class Answers:
    def __init__(self, path: Path) -> None:
        self.entries = read_answers(path)

    @cached_property
    def _terms(self) -> list[frozenset[str]]:
        return [_terms(analyse(entry.question)) for entry in self.entries]

    @cached_property
    def _rows_by_term(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, terms in enumerate(self._terms):
            for term in terms:
                rows.setdefault(term, []).append(row)
        return rows

    def _weight(self, terms: frozenset[str]) -> float:
        """A term that few questions have says more."""
        return sum(math.log(1 + len(self.entries) / len(self._rows_by_term[term])) for term in terms)

    def answer(self, draft: Draft) -> str | None:
        """The operator's answer to the message, in the chat's register."""
        act = draft.observation.reading.intent.act
        text = self._find(draft.observation.analysis, asking=draft.frame.asks or act in _ASKING_ACTS)
        return text and _restyled(text, draft.register)

    def _find(self, analysis: Analysis, *, asking: bool) -> str | None:
        """The answer to the nearest question. A message that asks nothing must have exactly its terms."""
        terms = _terms(analysis)
        shared = Counter(row for term in terms for row in self._rows_by_term.get(term, ()))
        scored = []
        for row, count in shared.items():
            listed, focus = self._terms[row], count / len(terms)
            if listed == terms or (asking and focus >= _LEAST_FOCUS and 2 * count > len(listed)):
                coverage = self._weight(listed & terms) / self._weight(listed)
                if coverage >= _LEAST_COVERAGE:
                    scored.append((coverage + focus, -row))
        return self.entries[-max(scored)[1]].answer if scored else None
