"""Says a Korean clause back to the user, with the ending that a line needs."""

import re

from maltu.bot.replies.korean_clause import EXPERIENCES, HAPPENINGS, SUFFIXES, Clause, is_past
from maltu.language.korean.conjugation import conjugate
from maltu.language.korean.hangul import with_particle
from maltu.language.types import Analysis, Register

_MOST_WORDS, _MOST_CHARACTERS = 2, 11  # before the predicate
_CLAUSE_TAGS = frozenset({"EF", "NNB", "SP"})  # with these, a short phrase is a torn-off piece of a longer one
_PLAIN_WORDS = re.compile(r"[가-힣A-Za-z0-9 ,]*")
_HONORIFIC_VERBS = {"먹": "드시", "마시": "드시", "자": "주무시"}
_PLAIN_VERBS = {"드시": "먹", "주무시": "자", "계시": "있"}
_ENDINGS_SAID_BACK = {
    "echo": {"formal": "군요", "polite": "군요", "casual": "구나"},
    "agreed": {"formal": "습니다", "polite": "죠", "casual": "지"},
}
_YOU = frozenset({"너", "니", "네", "당신"})
_NEVER_SAID_BACK = frozenset(
    {
        "그렇",
        "그러",
        "어떻",
        "맞",
        "아니",
        "말",
        "대하",
        "죽",
        "죽이",
        "바라",
        "바래",
        "걸",
        "위하",
        "말하",
        "이해하",
        "고맙",
    }
)
_SAY_NOTHING_ALONE = frozenset({"말", "문제", "의외", "일", "처음", "최고", "다행"})
_OWN_MODES = frozenset({"want", "like", "dislike", "habit", "ever", "try"})
_BODILY = EXPERIENCES - {"하", "배우"} | {"살", "자", "입", "쓰", "사", "다니", "키우", "사용하", "운동하", "요리하"}


def _words_before(analysis: Analysis, start: int, position: int, fillers: frozenset[str]) -> str | None:
    """The clause up to a predicate's stem, without the words that only the user could say."""
    morphemes = analysis.morphemes
    while start < position and morphemes[start].tag in ("IC", "MAJ", "SP", "SW", "SF", "SO"):
        start += 1
    if morphemes[start].tag == "NP" and morphemes[start].form in _YOU and morphemes[start + 1].tag != "JKB":
        start = min(position, start + 1 + (morphemes[start + 1].tag[0] == "J"))
    mid_word = start and morphemes[start - 1].end >= morphemes[start].start and morphemes[start - 1].tag[0] != "S"
    if mid_word or morphemes[start].tag[0] in "JE" or morphemes[start].tag == "VCP":
        return None  # a misread word or a stray full stop has cut the clause
    if any(morpheme.tag == "NP" and morpheme.form in _YOU for morpheme in morphemes[start:position]):
        return None
    *words, attached = analysis.text[morphemes[start].start : morphemes[position].start].split(" ")
    words = [word for word in words if word and word.rstrip(",") not in fillers]
    text = " ".join([*words, attached])
    if len(words) > _MOST_WORDS or len(text) > _MOST_CHARACTERS or not _PLAIN_WORDS.fullmatch(text):
        return None
    return text


def _is_about_the_user(stem: str, traits: set[str]) -> bool:
    """Only then is -시- right."""
    if stem in HAPPENINGS or not traits.isdisjoint(("other", "hearsay")):
        return False
    if "recalling" in traits and "me" not in traits:
        return False
    if not traits.isdisjoint(_OWN_MODES) or ("me" in traits and not traits.isdisjoint(("exists", "lacks"))):
        return True
    says_of_self = "me" in traits and "seems" not in traits
    return "subject" not in traits and (says_of_self or ("action" in traits and "can" not in traits))


def _makes_a_verb(analysis: Analysis, position: int) -> bool:
    """재밌어 하다 and 좋아야 하다 conjugate as verbs, though they are built on adjectives."""
    return analysis.forms[position] == "하" and analysis.forms[position - 1] in ("어", "어야")


def _noticed(analysis: Analysis, clause: Clause, traits: set[str], register: Register) -> str:
    """The last predicate, ending in -구나 or -군요."""
    stem, tag, _, _ = analysis.morphemes[clause.last]
    past = is_past(analysis.morphemes, clause.last)
    if tag[:2] == "VX" and stem in ("않", "못하", "하"):
        acts = _makes_a_verb(analysis, clause.last) or ("action" in traits and traits.isdisjoint(("want", "ongoing")))
    elif tag == "XSV":
        acts = analysis.morphemes[clause.last - 1].tag not in ("XR", "MAG")  # 가물가물하다 is an adjective
    else:
        acts = tag[:2] in ("VV", "VX") and stem not in ("있", "싶")
    if register != "casual" and _is_about_the_user(stem, traits):
        if stem == "있" and tag == "VX":
            stem, acts = "계시", True
        else:
            stem = _HONORIFIC_VERBS.get(stem) or conjugate(stem, tag, "으시")
        tag = "VV"
    if past:
        stem = conjugate(stem, tag, "었")
    elif acts:
        stem = conjugate(stem, tag, "는")
    return stem + _ENDINGS_SAID_BACK["echo"][register]


def reword(
    analysis: Analysis, clause: Clause, traits: set[str], fillers: frozenset[str], form: str, register: Register
) -> str | None:
    """Say the clause back: 가는군요 (`echo`), 가죠 (`agreed`), 가 (`stem`, `linked`), 갈 (`will`), 가는 (`doing`)."""
    position = clause.last if form in ("echo", "agreed") else clause.core
    stem, tag, _, _ = analysis.morphemes[position]
    whole = analysis.forms[position - 1] + stem if tag in SUFFIXES else stem
    if form == "verb":
        return whole if "action" in traits and whole in _BODILY else None
    if form == "echo" and "bare" in traits and traits.isdisjoint(("subject", "like", "dislike")):
        return None
    if "wh" in traits or (form in ("echo", "agreed") and not traits.isdisjoint(("will", "guess"))):
        return None
    if (
        position == clause.core != clause.last
        and "reversed" in traits
        and traits.isdisjoint(("question", "ever", "try"))
    ):
        return None
    if "question" in traits and form == "stem" and "action" in traits and "can" not in traits and whole not in _BODILY:
        return None
    if "question" in traits:
        stem = _PLAIN_VERBS.get(stem, stem)  # the bot must not honour itself
    before = _words_before(analysis, clause.start, position, fillers)
    if before is None or not (before or ("question" in traits and len(stem) > 1)):
        return None
    tags = {morpheme.tag for morpheme in analysis.morphemes[clause.start : clause.core]}
    if "question" not in traits and (tags.isdisjoint(("NNG", "NNP")) or not tags.isdisjoint(_CLAUSE_TAGS)):
        return None
    if not _NEVER_SAID_BACK.isdisjoint((stem, whole, analysis.forms[clause.core])):
        return None
    past = is_past(analysis.morphemes, position)
    if tag == "VCP":
        noun = analysis.morphemes[position - 1]
        if before.strip() in _SAY_NOTHING_ALONE:
            return None
        if noun.tag[0] not in "NXS" or noun.tag == "NP" or noun.form not in before or form not in ("echo", "agreed"):
            return None
        before = before[: before.rfind(noun.form)] + noun.form  # 의사였어: the copula shares a syllable
        ending = _ENDINGS_SAID_BACK[form][register]
        own = "habit" in traits or ({"me", "short", "plain"} <= traits and " " not in before)
        honoured = form == "echo" and register != "casual" and own and "subject" not in traits and not past
        copula = conjugate("이었" if past else "이시" if honoured else "이", tag, ending)
        return with_particle(before, copula)
    if form == "echo":
        return before + _noticed(analysis, clause, traits, register)
    if form == "agreed":
        return before + conjugate(conjugate(stem, tag, "었") if past else stem, tag, _ENDINGS_SAID_BACK[form][register])
    ending = {"stem": "", "linked": "어", "will": "을", "doing": "는", "done": "은", "provided": "으면"}[form]
    return before + (conjugate(stem, tag, ending) if ending else stem)
