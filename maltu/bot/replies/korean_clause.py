"""The main clause of a Korean sentence: its predicate, and the auxiliaries on it."""

import re
from typing import NamedTuple

from maltu.files import data_file, read_table
from maltu.language.korean.conjugation import conjugate
from maltu.language.types import Analysis, Morpheme

ASKING_WORDS = {
    **dict.fromkeys(("뭐", "뭐하", "무엇", "머", "뭘", "모"), "what"),
    **dict.fromkeys(("어떤", "무슨", "어느", "뭔"), "which"),
    **dict.fromkeys(("얼마", "얼마나", "몇", "며칠"), "amount"),
    **dict.fromkeys(("어떻", "어떻게", "어떡하", "어떠", "어쩌"), "how"),
    "어디": "where",
    "누구": "who",
    "언제": "when",
    **dict.fromkeys(("왜", "어째서", "어쩌다", "어쩌다가"), "why"),
}

_HOBBY_IS = re.compile("취미 [는가]|(?<![ᆫ은] )취미$")  # not 좋은 취미
_INSISTS = re.compile("꼭|한번(?!씩)")
_USUALLY = frozenset({"보통", "주로", "가끔", "종종", "맨날", "평소", "대부분"})
_ADVISES = frozenset({"그래도", "꼭", "미리", "되도록", "가급적", "웬만하", "일단"})
_NOUNS = frozenset({"NNG", "NNP", "SL"})
SUFFIXES = frozenset({"XSV", "XSA", "XSA-I"})
_STEM_TAGS = SUFFIXES | {"VCP", "VCN"} | {tag + kind for tag in ("VV", "VA", "VX") for kind in ("", "-I", "-R")}
_PARTICLES = frozenset({"JX", "JKS", "JKO", "JKC"})
_MAY_BOUND_A_CLAUSE = _NOUNS | {"EF", "EC", "MAJ", "SW"}
_FUTURE = frozenset({"ᆯ", "을"})
_WITHIN_A_CLAUSE = frozenset(
    {"게", "러", "으러", "어", "다고", "라고", "ᆫ다고", "는다고", "거나", "지", "도록", "면서", "으면서", "듯이"}
)
_TASTES = {"좋아하": "like", "선호하": "like", "즐기": "like", "싫어하": "dislike", "싫": "dislike"}
_TASTES |= dict.fromkeys(("무서워하", "두려워하"), "dislike")
EXPERIENCES = frozenset({"보", "가", "다녀오", "먹", "읽", "듣", "타", "만나", "만들", "놀", "배우", "마시", "하"})
_TURNS = frozenset({"는데", "은데", "ᆫ데", "지만"})  # what comes before these is another matter
_LEFT_UNSAID = frozenset({"seems", "inferring", "explained", "hearsay", "conceding", "because"})
_ONLY_IN_STATEMENTS = frozenset({"me", "past", "want", "ongoing", "habit", "seems", "can", "must", "ever", "negated"})
HAPPENINGS = frozenset(
    {"되", "끝나", "생기", "나", "나오", "걸리", "지", "들", "남", "늘", "지나", "바뀌", "맞", "보이", "들리"}
)

_GRAMMAR = read_table(data_file(__file__, "ko/grammar.tsv"))
_LINKS = {
    (link, verb): trait
    for role, trait, *forms in _GRAMMAR
    if role == "link"
    for link in forms[0].split()
    for verb in forms[1].split()
}
_ENDINGS = {ending: trait for role, trait, *forms in _GRAMMAR if role == "ending" for ending in forms[0].split()}


class Clause(NamedTuple):
    start: int  # morpheme positions
    core: int  # the predicate that carries the meaning: 가 in 가 보고 싶은 것 같아
    last: int  # the predicate to say back: 싶
    ending: str
    stem: str  # of the core: 공부하


def _leans_on(morphemes: list[Morpheme], start: int, position: int) -> tuple[int, str] | None:
    """If the predicate at `position` is an auxiliary: the predicate before it, and what it adds to that."""
    verb, link = morphemes[position], position - 1
    while link > start and (morphemes[link].tag in _PARTICLES or morphemes[link].form in ("안", "못", "잘", "별로")):
        link -= 1
    if link <= start or verb.form == "지":  # 좋아지다 is a verb of its own
        return None
    form = morphemes[link].form
    trait = _LINKS.get((form, verb.form))
    if morphemes[link].tag[0] == "N" and trait and morphemes[link - 1].tag == "ETM":
        link -= 1
        if morphemes[link].form in _FUTURE:
            trait = {"seems": "guess", "explained": "will"}.get(trait, trait)
    elif morphemes[link].tag[0] != "E" or not (trait or verb.tag[:2] == "VX"):
        return None
    link -= 1
    while link > start and morphemes[link].tag == "EP":
        link -= 1
    return (link, trait or "auxiliary") if morphemes[link].tag in _STEM_TAGS else None


def is_past(morphemes: list[Morpheme], position: int) -> bool:
    """봤어, and 본 것 같아 too."""
    following = [morpheme.form for morpheme in morphemes[position + 1 : position + 3]]
    if following[:1] == ["시"]:
        del following[0]
    acts = morphemes[position].tag[:2] == "VV" or morphemes[position].tag == "XSV" or morphemes[position].form == "보"
    return following[:1] in (["었"], ["었었"], ["였"]) or (
        acts and following[:1] in (["ᆫ"], ["은"]) and following[1:] != ["적"]
    )


def _clause_start(morphemes: list[Morpheme], start: int, core: int) -> int:
    """The shortest stretch before the predicate that is a whole clause and has a noun to give it sense."""
    has_noun = False
    for position in range(core - 1, start - 1, -1):
        form, tag, _, _ = morphemes[position]
        if tag not in _MAY_BOUND_A_CLAUSE:
            continue
        following = morphemes[position + 1].tag
        if tag in _NOUNS and following not in SUFFIXES and morphemes[position + 1].form != "중":
            has_noun = True
        if tag in ("EF", "MAJ", "SW") and following[0] not in "JV":
            return position + 1
        if tag != "EC":
            continue
        leans = form in _WITHIN_A_CLAUSE or following[:2] == "VX" or morphemes[position + 1].form == "하"
        runs_on = form == "어" and following in _NOUNS  # 좋아 마시멜로는: a sentence has ended unmarked
        if (has_noun or form in _TURNS) and (runs_on or not leans):
            return position + 1 + (following == "JX")
    return start


def _taste(forms: list[str], core: int, stem: str, traits: set[str]) -> str | None:
    if not traits.isdisjoint(("want", "can", "will", "plan", "guess", "inviting", "hearsay")):
        return None
    taste = _TASTES.get(stem)
    aside = "trailing" in traits and "me" not in traits
    if stem == "좋" and not aside and traits.isdisjoint(("past", "agreeing", "supposing", "noticing", "hearsay")):
        before = forms[max(0, core - 3) : core]
        if (
            before == ["는", "것", "이"]
            and "me" not in traits
            and _ADVISES.intersection(forms[max(0, core - 9) : core])
        ):
            return "advising"
        marked = not {"이", "가", "제일", "가장", "것"}.isdisjoint(before) and "어서" not in before
        taste = "like" if "me" in traits or "you" in traits or marked else None
    elif stem == "이" and forms[core - 1] in ("별로", "질색"):
        taste = "dislike"
    elif stem == "이" and _HOBBY_IS.search(" ".join(forms[max(0, core - 8) : core])):
        taste = "like"
    if taste and "negated" in traits:
        return "dislike" if taste == "like" and (stem != "좋" or "me" in traits) else None
    return taste


def read_clause(analysis: Analysis, start: int, end: int, traits: set[str]) -> Clause | None:
    """Find the last clause of a sentence, and add its tense and mode to `traits`."""
    morphemes, forms = analysis.morphemes, analysis.forms
    final = end - 1
    while final >= start and morphemes[final].tag not in _STEM_TAGS:
        final -= 1
    if final < start:
        return None
    if final - 2 > start and forms[final - 1 : final + 1] == ["말", "이"] and morphemes[final - 2].tag[:2] == "EC":
        return read_clause(analysis, start, final - 1, traits)  # 비싸지만 말이야
    tail = [morpheme for morpheme in morphemes[final + 1 : end] if morpheme.tag[0] in "EN"]
    if tail and tail[-1].form == "중":
        traits.add("ongoing")
    elif not tail or tail[0].tag in ("ETM", "ETN") or (tail[-1].tag in _NOUNS and tail[0].tag == "EC"):
        return None
    if (
        end - final > 3
        and sum(morpheme.tag in _NOUNS or morpheme.tag == "MAG" for morpheme in morphemes[final:end]) > 2
    ):
        return None
    ending = next((morpheme.form for morpheme in tail if morpheme.tag != "EP"), "")
    traits.update(_ENDINGS.get(ending, "plain").split())
    core = last = final
    while leaning := _leans_on(morphemes, start, core):
        if last == core and leaning[1] in _LEFT_UNSAID and (leaning[1] == "hearsay" or not is_past(morphemes, core)):
            last = leaning[0]
        core = leaning[0]
        traits.add(leaning[1])
    if "inferring" in traits:
        traits.add("seems")
    chain = forms[core + 1 : end]
    if is_past(morphemes, core) or not {"었", "었었"}.isdisjoint(chain):
        traits.add("past")
    cannot = ending in ("어", "어요") and not {"못", "못하"}.isdisjoint(forms[max(0, core - 1) : end])  # 못 참겠어
    if "겠" in chain and "모르" not in forms[core:end] and forms[core] != "알" and not cannot:
        intends = ending == "습니다" and (morphemes[core].tag[:2] == "VV" or morphemes[core].tag == "XSV")
        traits.add("resolve" if "어야" in chain else "promising" if intends else "supposing")
    if not {"안", "못", "없", "모르", "않", "못하"}.isdisjoint(chain):
        traits.update(("negated", "reversed"))  # the core alone would say the opposite
    elif morphemes[core].tag == "VCN" or (core and forms[core - 1] in ("안", "못")):
        traits.add("negated")
    if "negated" in traits and ("못하" in chain or "못" in forms[max(0, core - 1) : end]):
        traits.add("unable")
    tag = morphemes[core].tag
    stem = forms[core - 1] + forms[core] if tag in SUFFIXES else forms[core]
    if stem in ("좋", "싫") and chain[:2] == ["어", "하"]:  # Kiwi sometimes splits 좋아하다
        stem, tag = conjugate(stem, tag, "어") + "하", "VV"
    if stem in ("있", "없"):
        traits.add("exists" if stem == "있" else "lacks")
    elif stem == "모르":
        traits.add("unsure")
    else:
        traits.add("copula" if tag[:2] == "VC" else "action" if tag[:2] in ("VV", "VX") or tag == "XSV" else "quality")
    may_bid = ending in ("어", "어요") and traits.isdisjoint(("me", "past"))
    if may_bid and _INSISTS.search("".join(forms[start:core])):
        traits.add("urging")
    if may_bid and {"action", "plain"} <= traits and traits.isdisjoint(_ONLY_IN_STATEMENTS):
        traits.add("bare" if _USUALLY.isdisjoint(forms[start:core]) else "usual")  # 일찍 자 may tell or bid
    if stem == "같" and morphemes[core - 1].tag == "NNG" and "explained" not in traits:  # 좋은 취미 같아
        traits.add("seems")
    if stem == "이" and forms[core - 1] == "중":  # 구독 중이야
        traits.add("ongoing")
    if stem in HAPPENINGS:
        traits.add("happening")
    if stem in EXPERIENCES or "try" in traits:
        traits.add("experience")
    if taste := _taste(forms, core, stem, traits):
        traits.add(taste)
    return Clause(_clause_start(morphemes, start, core), core, last, ending, stem)
