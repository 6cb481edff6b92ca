"""The one analysis of a message that training and serving share."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise

from maltu.language.english import morphemes as english
from maltu.language.korean import morphemes as korean
from maltu.language.korean.readings import START, corrected
from maltu.language.korean.sentences import sentence_ends
from maltu.language.korean.shield import blank_out
from maltu.language.types import Analysis, Language, Morpheme, once_per_analysis

MAX_CHARACTERS = 4096  # Telegram's limit; the rest of a longer message is not read

_HANGUL = re.compile("[가-힣ㄱ-ㅣ]")
_LATIN_WORD = re.compile(r"(?<![\w/@#.:=?&-])(?!https?:|www\.)[A-Za-z]")
_UNPRINTABLE = re.compile("[\x00-\x08\ud800-\udfff]")
# A full stop does not count after a title, an initial or a list's number, nor in an ellipsis unless a capital follows.
_MARKED_END = re.compile(
    r"\n|[!?！？。](?![A-Za-z0-9])|[.…](?= [A-Z])(?<=\.\.|.…)"
    r"|\.(?=[\s가-힣)])(?<!\.\.)(?<!\b[A-HJ-Z]\.)(?<!\.[a-z]\.)(?<!^\d\.)(?i:(?<!\b(?:mr|ms|dr|st|vs)\.)(?<!\bmrs\.))",
    re.MULTILINE,
)
# The next word and its opening mark. Emoji, laughter and faces stay with the sentence before them.
_OPENING = re.compile(r"""(?:(?<=\s)["'“‘(\[`@#$/]|(?<=\n)[-*•] )?(?<![:;<])[^\W_ㅋㅎㅠㅜㅡㄷ]""")
_QUOTES_IT = re.compile("이?라[고며는]|하고(?! ?[싶있])|체[로가는를]?(?![가-힣])")  # 습니다체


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


def _starts(analysis: Analysis) -> Iterator[int]:
    """Where each sentence but the first begins."""
    text = analysis.text
    ends = [mark.end() for mark in _MARKED_END.finditer(text)]
    if analysis.language == "ko":
        ends += sentence_ends(text, corrected(text, analysis.morphemes))
    if not ends:
        return
    prose, opening = blank_out(text), _OPENING.search(text)
    for end in sorted(ends):
        if opening and end >= opening.end() and prose[end - 1] == text[end - 1]:
            opening = _OPENING.search(text, end)
            if opening and not _QUOTES_IT.match(text, opening.start()):
                yield opening.start()


def part(analysis: Analysis, start: int, end: int) -> Analysis:
    """A span of the text as a message of its own."""
    text = analysis.text[start:end].rstrip()
    if (language := _language(text)) != "ko":
        return _analysis(text, language, english.split(text))
    first, last = (bisect_left(analysis.morphemes, edge, key=START) for edge in (start, end))
    morphemes = [
        Morpheme(form, tag, opens - start, min(closes - start, len(text)))
        for form, tag, opens, closes in analysis.morphemes[first:last]
    ]
    return _analysis(text, language, morphemes)


def cut_at(analysis: Analysis, starts: Iterable[int]) -> list[Analysis]:
    return [part(analysis, *span) for span in pairwise([0, *starts, len(analysis.text)])]


@once_per_analysis
def _several_sentences(analysis: Analysis) -> list[Analysis]:
    """Empty for a single sentence: an analysis that held itself would outlive its turn, text and all."""
    starts = list(_starts(analysis))
    return cut_at(analysis, starts) if starts else []


def sentences(analysis: Analysis) -> list[Analysis]:
    """Each sentence as a message of its own, with its own language and spans. Kiwi does not run again.

    Korean needs no punctuation: 시험 봤어 망했어 is two. Quotations, links and code are never cut.
    """
    return list(_several_sentences(analysis)) or ([analysis] if analysis.text else [])
