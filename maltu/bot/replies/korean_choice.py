"""The two things that a Korean question offers to choose from."""

import re

from maltu.language.types import Analysis, Morpheme

_OFFERS = re.compile(r"중에|중 |아니면|vs|(?:좋|나아|낫|나을|까|래).* .*(?:좋|나아|낫|나을|까|래)", re.IGNORECASE)
_VERSUS = re.compile(r"([가-힣]{1,8}) ?(?:vs|VS) ?([가-힣]{1,8})\W*")
_LONGEST_MESSAGE = 40  # morphemes
_LONGEST_OPTION = 12  # characters
_NOUNS = frozenset({"NNG", "NNP", "XSN"})
_COMPARING = frozenset({"좋", "좋아하", "낫", "먹", "마시", "보", "가", "하"})
_JOINING = frozenset({"랑", "이랑", "와", "과", "하고", ",", "아니면", "vs", "VS"})


def _option_before(analysis: Analysis, end: int) -> tuple[str, int]:
    """The nouns before a position, with an adjective on them, and where they start."""
    morphemes = analysis.morphemes
    while end and morphemes[end - 1].tag in ("JKS", "JKO", "JKB", "JX", "MAG"):
        end -= 1
    start = end
    while start and morphemes[start - 1].tag in _NOUNS and (end - start < 2 or _touches(morphemes, start)):
        start -= 1
    if start == end:
        return "", end
    if start > 1 and morphemes[start - 1].tag == "ETM" and morphemes[start - 2].tag[:2] == "VA":
        start -= 2
    elif start > 2 and morphemes[start - 1].tag == "ETM" and morphemes[start - 2].tag[:3] == "XSA":
        start -= 3
    text = analysis.text[morphemes[start].start : morphemes[end - 1].start] + morphemes[end - 1].form
    return (text if len(text) <= _LONGEST_OPTION else ""), start


def _touches(morphemes: list[Morpheme], position: int) -> bool:
    return morphemes[position - 1].end >= morphemes[position].start


def options(analysis: Analysis) -> tuple[str, str] | None:
    """짜장이 좋아, 짬뽕이 좋아? 여름이랑 겨울 중에? 커피 아니면 녹차?"""
    forms, morphemes = analysis.forms, analysis.morphemes
    if len(forms) > _LONGEST_MESSAGE or not _OFFERS.search(analysis.text):
        return None
    if match := _VERSUS.fullmatch(analysis.text):
        return match[1], match[2]
    verbs = [place for place, m in enumerate(morphemes) if m.form in _COMPARING and m.tag[:2] in ("VV", "VA")]
    if len(verbs) > 1 and forms[verbs[-2] : verbs[-2] + 2] == forms[verbs[-1] : verbs[-1] + 2]:
        (first, _), (second, start) = _option_before(analysis, verbs[-2]), _option_before(analysis, verbs[-1])
        between = set(forms[verbs[-2] + 2 : start])
        if first and second and first != second and between <= {"?", ",", "요", "아니면", "아니", "면"}:
            return first, second
    ends = [place for place, form in enumerate(forms) if form == "중"] or [len(forms) - (forms[-1] == "?")]
    second, start = _option_before(analysis, ends[-1])
    link = start - 2 if forms[max(0, start - 2) : start] == ["아니", "면"] else start - 1
    if forms[max(0, start - 3) : start] == ["이", "라", "ᆼ"]:  # a misread 이랑
        link = start - 3
    if second and link > 0 and (forms[link] in _JOINING or link < start - 1):
        first, _ = _option_before(analysis, link)
        if first and ("중" in forms or morphemes[link].tag[0] != "J"):
            return first, second
    return None
