"""The one analysis of a message that training and serving share."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from maltu.language.english import morphemes as english
from maltu.language.korean import morphemes as korean
from maltu.language.types import Analysis, Language, Morpheme

MAX_CHARACTERS = 4096  # Telegram's limit; the rest of a longer message is not read

_HANGUL = re.compile("[가-힣ㄱ-ㅣ]")
_LATIN_WORD = re.compile(r"(?<![\w/@#.:=?&-])(?!https?:|www\.)[A-Za-z]")
_UNPRINTABLE = re.compile("[\x00-\x08\ud800-\udfff]")


def _normalise(text: str) -> str:
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text[: 3 * MAX_CHARACTERS]))[:MAX_CHARACTERS].strip()


def _language(text: str) -> Language | None:
    if _HANGUL.search(text):
        return "ko"
    return "en" if _LATIN_WORD.search(text) else None


def _analysis(text: str, language: Language | None, morphemes: list[Morpheme]) -> Analysis:
    return Analysis(text, language, morphemes, [morpheme[0] for morpheme in morphemes])


def analyse(text: str) -> Analysis:
    text = _normalise(text)
    language = _language(text)
    return _analysis(text, language, korean.split(text) if language == "ko" else english.split(text))


def analyse_many(texts: Iterable[str]) -> Iterator[Analysis]:
    """Like `analyse`, in order, with Kiwi on all cores."""
    prepared = [(text, _language(text)) for text in map(_normalise, texts)]
    korean_texts = [text for text, language in prepared if language == "ko"]
    batch = korean.split_many(korean_texts) if korean_texts else iter(())
    for text, language in prepared:
        yield _analysis(text, language, next(batch) if language == "ko" else english.split(text))
