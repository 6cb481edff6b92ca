"""Reads an English message as sentences, with the traits of the Korean reader."""

import re
from functools import cache, partial

from maltu.bot.replies.script import Script
from maltu.bot.replies.sentence import LONGEST_THING, MOST_SENTENCES, Sentence
from maltu.files import data_file, read_table
from maltu.language.types import Analysis, Register

_LONGEST_SENTENCE = 60  # words that are read
_LONGEST_ECHO = 10
_SPELLED_OUT = {
    "'m": "am",
    "'re": "are",
    "'ve": "have",
    "'ll": "will",
    "'d": "would",
    "n't": "not",
    "ca": "can",
    "wo": "will",
    "im": "i am",
    "ive": "i have",
    "dont": "do not",
    "didnt": "did not",
    "cant": "can not",
    "cannot": "can not",
    "whats": "what is",
    "u": "you",
    "ur": "your",
    "r": "are",
    "wanna": "want to",
    "gonna": "going to",
}
_TURNED_ROUND = {"i": "you", "me": "you", "my": "your", "mine": "yours", "myself": "yourself", "am": "are"}
_TURNED_ROUND |= {"we": "you", "us": "you", "our": "your"}
_BEFORE_IS = frozenset({"it", "that", "what", "who", "how", "where", "there", "he", "she", "when", "name"})
_EITHER = re.compile(r"(?:(?:which )?do you (?:like|prefer),? |which is better,? )?(\w{2,15}) (?:or|vs) (\w{2,15})\W*")
_CLAUSE_END = re.compile(r" (?:but|because|so|though|when|and i|and it) .*")
_TRAILING = re.compile(r"(?: (?:a lot|very much|so much|too|as well|lol|haha|now|anymore|at all|please|the most))+$")


@cache
def _frames() -> list[tuple[list[str], re.Pattern[str]]]:
    return [(traits.split(), re.compile(form)) for traits, form in read_table(data_file(__file__, "en/grammar.tsv"))]


def _spans(analysis: Analysis) -> list[tuple[int, int]]:
    ends = [position + 1 for position, morpheme in enumerate(analysis.morphemes[:-1]) if morpheme.tag == "SF"]
    spans = list(zip([0, *ends], [*ends, len(analysis.morphemes)], strict=True))
    return [span for span in spans if any(m.tag in ("SL", "SN") for m in analysis.morphemes[slice(*span)])] or spans


def _words(analysis: Analysis, start: int, end: int) -> list[str]:
    words: list[str] = []
    for form, tag, _, _ in analysis.morphemes[start:end][:_LONGEST_SENTENCE]:
        if form == "'s" and words:
            words[-1:] = [words[-1], "is"] if words[-1] in _BEFORE_IS else [words[-1] + form]
        elif tag in ("SL", "SN"):
            words += _SPELLED_OUT.get(form, form).split()
    return words


def _as_written(phrase: str, text: str) -> str:
    """The phrase from the bot's side, with the capitals that the user gave to names."""
    names = {word.lower(): word for word in re.findall(r"(?<=\w )[A-Z]\w+", text)}
    words = [_TURNED_ROUND.get(word) or names.get(word, word) for word in phrase.split()]
    return " ".join(words).replace("you was", "you were")


def _reword(clause: str, rest: str, text: str, form: str, _: Register) -> str | None:
    phrase = {"echo": clause, "stem": rest}.get(form, "")
    words = phrase.split()
    if not 0 < len(words) <= _LONGEST_ECHO or not {"you", "your"}.isdisjoint(words):
        return None
    return _as_written(phrase, text)


def _find_topic(sentence: Sentence, words: list[str], script: Script) -> None:
    found = []
    for position, word in enumerate(words):
        for name in (" ".join(words[max(0, position - 1) : position + 1]), word):
            if topic := script.topics.get(name) or script.topics.get(name.removesuffix("s")):
                found.append((not topic.general, position, name, topic))
                break
    if found:
        _, position, name, topic = max(found, key=lambda candidate: candidate[:2])
        if position == len(words) - 1:
            sentence.traits.add("exact")
        sentence.set_topic(topic, _as_written(name, sentence.text))


def _sentence(analysis: Analysis, start: int, end: int, script: Script) -> Sentence:
    text = analysis.text[analysis.morphemes[start].start : analysis.morphemes[end - 1].end]
    words = _words(analysis, start, end)
    sentence = Sentence(start, end, text, {"question"} if "?" in text else set(), main_clause=start)
    traits = sentence.traits
    while len(words) > 1 and words[0] in script.words["fillers"]:
        del words[0]
    clause, rest = _TRAILING.sub("", _CLAUSE_END.sub("", " ".join(words))), ""
    for names, form in _frames():
        if match := form.search(clause):
            traits.update(names)
            rest = rest or match.groupdict().get("rest") or ""
    if "question" not in traits and "me" in traits:
        traits.discard("you")
    if len(words) > 1 and words[0] in ("my", "our") and words[1] in script.words["people"]:
        sentence.who = f"your {words[1]}"
    _find_topic(sentence, words, script)
    if len(words) > 2 and script.words["light"].isdisjoint(words) and not traits:
        traits.add("unfamiliar")
    if script.words["hollow"].issuperset(words):
        traits.add("hollow")
    elif len(words) <= 3 and traits.isdisjoint(("me", "you", "question", "copula")):
        traits.add("fragment")
        rest = clause
    if 0 < len(rest) <= LONGEST_THING and script.words["vague"].isdisjoint(rest.split()):
        sentence.thing = _as_written(rest, text)
        traits.add("direct")
    sentence.reword = partial(_reword, clause, rest, text)
    return sentence


def options(analysis: Analysis) -> tuple[str, str] | None:
    """The two things that a question offers to choose from."""
    match = _EITHER.fullmatch(analysis.text.lower())
    return (match[1], match[2]) if match else None


def sentences(analysis: Analysis, script: Script) -> list[Sentence]:
    return [_sentence(analysis, start, end, script) for start, end in _spans(analysis)[-MOST_SENTENCES:]]
