"""The recogniser's training text: model-written examples, varied the way people type."""

import random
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
_OPENING_ACTS = ("yes", "no", "backchannel", "reaction", "greeting", "thanks", "apology", "unsure", "statement")
_TOO_BRIEF_TO_VARY = ("yes", "no", "backchannel", "reaction")
_COMPOUNDS = {"statement": 2, "question": 2, "request": 1, "farewell": 1} | dict.fromkeys(TROUBLE_ACTS, 1)


class Example(NamedTuple):
    text: str
    act: str
    language: Language


def written_examples() -> list[Example]:
    languages: tuple[Language, ...] = ("ko", "en")
    return [
        Example(text, act, language)
        for language in languages
        for act, *texts in read_table(data_file(__file__, f"acts_{language}.tsv"))
        for text in texts
    ]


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


def varied(examples: list[Example]) -> list[Example]:
    """Each example in other speech levels and spellings, and after a sentence that does not change its act."""
    chance = random.Random(0)
    openings: dict[tuple[str, str], list[str]] = {}
    for text, act, language in examples:
        openings.setdefault((language, act), []).append(text)
    result = []
    for example in examples:
        text, act, language = example
        texts = list(_retyped(example, chance))
        for _ in range(_COMPOUNDS.get(act, 0) if " " in text else 0):
            kinds = _OPENING_ACTS if act in GOAL_ACTS else (act, act, "backchannel")
            opening = chance.choice(openings[language, chance.choice(kinds)])
            texts.append(f"{opening}{chance.choice((' ', '. ', ', '))}{chance.choice(texts)}")
        result += [Example(variant, act, language) for variant in dict.fromkeys(texts)]
    return result
