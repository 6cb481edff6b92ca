"""The recogniser's training text: model-written examples, varied the way people type."""

import random
import re
from collections.abc import Iterator
from typing import NamedTuple

from maltu.files import data_file, read_table
from maltu.language.restyling import restyle
from maltu.language.types import Language
from maltu.models.intent.acts import GOAL_ACTS, TROUBLE_ACTS

_PREFIXES = {
    "ko": ("아 ", "근데 ", "음 ", "저기 ", "아니 ", "하 ", "야 "),
    "en": ("oh ", "um ", "ok ", "well, ", "so ", "ugh "),
}
_SUFFIXES = {"ko": (".", "..", "!", "!!", " ㅠㅠ", "~", ";;", " ㅡㅡ"), "en": (".", "...", "!", "!!")}
_TYPED_ENGLISH = (("you're", "ur"), ("you", "u"), ("'m", " am"), ("'re", " are"), ("'s", " is"), ("don't", "do not"))
_OPENING_ACTS = ("yes", "no", "backchannel", "reaction", "greeting", "unsure", "statement", "statement")
_TOO_BRIEF_TO_VARY = ("yes", "no", "backchannel", "reaction")
_CHOICE = re.compile(r"\{([^}]*)\}")
_DRAWS = 14  # for each choice in an example
_JOINS = (" ", ". ", ", ")


class Example(NamedTuple):
    text: str
    act: str
    language: Language


def _wordings(written: str, chance: random.Random) -> list[str]:
    draws = range(max(1, _DRAWS * written.count("{")))
    drawn = (_CHOICE.sub(lambda choice: chance.choice(choice[1].split("/")), written) for _ in draws)
    return list(dict.fromkeys(" ".join(text.split()) for text in drawn))


def written_examples() -> list[Example]:
    chance = random.Random(0)
    languages: tuple[Language, ...] = ("ko", "en")
    return [
        Example(text, act, language)
        for language in languages
        for act, *texts in read_table(data_file(__file__, f"acts_{language}.tsv"))
        for written in texts
        for text in _wordings(written, chance)
    ]


class Session(NamedTuple):
    texts: list[str]
    acts: list[str]
    replies: list[str]  # the system act that followed each message


def written_sessions() -> list[Session]:
    sessions = []
    for row in read_table(data_file(__file__, "sessions.tsv")):
        session = Session([], [], [])
        for act, _, text in (cell.partition(" ") for cell in row):
            if act == "?":
                session.replies[-1] = "question"
            else:
                session.texts.append(text)
                session.acts.append(act)
                session.replies.append("statement")
        sessions.append(session)
    return sessions


def _retyped(example: Example, chance: random.Random) -> Iterator[str]:
    text, act, language = example
    if language == "ko":
        wordings = [text, restyle(text, "polite"), restyle(text, "formal" if chance.random() < 0.4 else "casual")]
        yield text.replace(" ", "")
    else:
        wordings = [text, text.replace("'", ""), *(text.replace(*pair) for pair in _TYPED_ENGLISH if pair[0] in text)]
    for wording in dict.fromkeys(wordings):
        yield wording
        if not wording.endswith("?"):
            yield wording + chance.choice(_SUFFIXES[language])
        elif " " in wording and (language == "en" or act != "question" or chance.random() < 0.3):
            yield wording[:-1]
        if act not in _TOO_BRIEF_TO_VARY and len(wording) > 3:
            yield chance.choice(_PREFIXES[language]) + wording


def _companions(act: str) -> list[tuple[str, ...]]:
    """For each longer message to be made, the acts of which one may join this act without changing it."""
    if act in GOAL_ACTS:
        return [_OPENING_ACTS] * 2
    if act in TROUBLE_ACTS:
        return [(act, "backchannel", "no"), ("statement",)]
    return [("statement",)] if act in ("farewell", "thanks", "apology") else []


def varied(examples: list[Example]) -> list[Example]:
    """Each example in other speech levels and spellings, and beside another sentence, so length alone tells little."""
    chance = random.Random(0)
    by_act: dict[tuple[str, str], list[str]] = {}
    for text, act, language in examples:
        by_act.setdefault((language, act), []).append(text)
    result = []
    for example in examples:
        text, act, language = example
        texts = list(_retyped(example, chance))
        for acts in _companions(act) if " " in text else ():
            parts = [chance.choice(by_act[language, chance.choice(acts)]), chance.choice(texts)]
            if act in TROUBLE_ACTS:
                chance.shuffle(parts)
            result.append(Example(chance.choice(_JOINS).join(parts), act, language))
        result += [Example(variant, act, language) for variant in dict.fromkeys(texts)]
    return result
