"""Kiwi's morphemes, with its known misreadings put right."""

import re
from bisect import bisect_left
from functools import cache
from operator import attrgetter

from maltu.language.korean import tables
from maltu.language.korean.hangul import coda
from maltu.language.korean.morphemes import split
from maltu.language.types import Morpheme

_LAST_GE = re.compile(r"[게겡](?<=[가-힣].)(?! *[\w,…]|\.\.)")
_CUT_WRONGLY = re.compile("니다만|오[니나며]|단다|세요")
# Kiwi's cost grows faster than the text, so a long one is cut, at a sentence's end where there is one.
_PIECE = re.compile(r"(?s).{1,1000}\Z|.{1,1000}(?:\n|[.!?] )|.{1,1000} |.{1,1000}")
START = attrgetter("start")  # to bisect morphemes by


@cache
def _misread_words() -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(sorted(tables.readings(), key=len, reverse=True))})(?![가-힣])")


def _split_in_pieces(text: str) -> list[Morpheme]:
    found: list[Morpheme] = []
    for piece in _PIECE.finditer(text):
        at, own = piece.start(), split(piece[0])
        found += [Morpheme(form, tag, at + start, at + end) for form, tag, start, end in own] if at else own
    return found


def read_morphemes(text: str) -> list[Morpheme]:
    found = corrected(text, _split_in_pieces(text.replace("겡", "게")))
    return _rejoined(text, found) if _CUT_WRONGLY.search(text) else found


def _rejoined(text: str, morphemes: list[Morpheme]) -> list[Morpheme]:
    """Endings that the analyser takes apart, and the copula that it misses before 세요."""
    found: list[Morpheme] = []
    for morpheme in morphemes:
        found.append(morpheme)
        if len(found) < 2 or found[-2].end < morpheme.start:
            continue
        (form, tag, start, _), (last, last_tag, _, end) = found[-2:]
        noun = found[-3] if len(found) > 2 and found[-3].end >= start else None
        if (last == "만" and form.endswith("니다")) or (
            tag == "EP" and form.endswith(("오", "옵")) and last_tag == "EC"
        ):
            found[-2:] = [Morpheme(form.replace("옵", "오") + last.removeprefix("으"), "EC", start, end)]
        elif form == "하" and noun and noun.form.endswith("다고") and text.endswith("단다", 0, end):
            found[-3:] = [Morpheme(noun.form[:-2] + "단다", "EF", noun.start, end)]
        elif (form, tag, last) == ("이", "JKS", "세요"):
            found[-2] = found[-2]._replace(tag="VCP")
        elif (form, last) == ("세", "어요") and noun and noun.tag[0] == "N" and not coda(noun.form[-1]):
            found[-2:] = [Morpheme("이", "VCP", start, start), Morpheme("세요", "EF", start, end)]
    return found


def corrected(text: str, morphemes: list[Morpheme]) -> list[Morpheme]:
    """The analyser's morphemes, with the readings table applied."""
    found = morphemes.copy()
    for match in _LAST_GE.finditer(text):  # the analyser can read a final 할게 as 할 것이
        at = bisect_left(found, match.start(), key=START)
        if at and [each.form for each in found[at - 1 : at + 2]] in (["ᆯ", "것", "이"], ["을", "것", "이"]):
            found[at - 1 : at + 2] = [Morpheme("ㄹ게", "EF", found[at - 1].start, match.end())]
    for match in _misread_words().finditer(text):
        start, end = match.span()
        stem = next((stem for stem in tables.readings()[match[0]] if stem.fits(text, start)), None)
        first, after = bisect_left(found, start, key=START), bisect_left(found, end, key=START)
        if not stem or not after:
            continue
        joins = found[after - 1].tag == "EC" and stem.ending[-1] != "요" and stem.tag
        fixed = [Morpheme(stem.ending, "EC" if joins else "EF", end - 1 if stem.tag else start, end)]
        if stem.tag:
            fixed.insert(0, Morpheme(stem.form, stem.tag, start, end))
        if first and found[first - 1].end > start:
            found[first - 1] = found[first - 1]._replace(end=start)
        found[first:after] = fixed
    return found
