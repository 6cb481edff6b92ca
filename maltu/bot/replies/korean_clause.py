"""The main clause of a Korean sentence: its predicate, the auxiliaries on it, and how to say it back."""

import re
from typing import NamedTuple

from maltu.files import data_file, read_table
from maltu.language.korean.conjugation import conjugate
from maltu.language.korean.hangul import with_particle
from maltu.language.types import Analysis, Morpheme, Register

_LONGEST_ECHO, _LONGEST_PHRASE = 7, 4  # words
_PLAIN_WORDS = re.compile(r"[가-힣A-Za-z0-9 ,]*")
_HOBBY_IS = re.compile("취미 [는가]|취미$")
_STEMS = frozenset({"VV", "VA", "VX", "VC"})
_NOUNS = frozenset({"NNG", "NNP", "SL"})
_SUFFIXES = frozenset({"XSV", "XSA", "XSA-I"})
_PARTICLES = frozenset({"JX", "JKS", "JKO", "JKC"})
_FUTURE = frozenset({"ᆯ", "을"})
_WITHIN_A_CLAUSE = frozenset(
    {"게", "러", "으러", "어", "다고", "라고", "ᆫ다고", "는다고", "거나", "지", "도록", "면서", "으면서", "듯이"}
)
_HONORIFIC_VERBS = {"먹": "드시", "마시": "드시", "자": "주무시"}
_TASTES = {"좋아하": "like", "선호하": "like", "즐기": "like", "싫어하": "dislike", "싫": "dislike"}
_ENDINGS_SAID_BACK = {
    "echo": {"formal": "군요", "polite": "군요", "casual": "구나"},
    "agreed": {"formal": "습니다", "polite": "죠", "casual": "지"},
}
_EXPERIENCES = frozenset({"보", "가", "다녀오", "먹", "읽", "듣", "타", "만나", "만들", "놀", "배우", "마시", "하"})
_YOU = frozenset({"너", "니", "네", "당신"})
_TURNS = frozenset({"는데", "은데", "ᆫ데", "지만"})  # what comes before these is another matter
_LEFT_UNSAID = frozenset({"seems", "explained", "hearsay", "conceding"})
_NEVER_SAID_BACK = frozenset({"그렇", "그러", "어떻", "맞", "아니", "말", "대하", "죽", "죽이", "바라", "바래", "걸"})
_HAPPENINGS = frozenset(
    {"되", "끝나", "생기", "나", "나오", "걸리", "지", "들", "남", "늘", "지나", "바뀌", "맞", "보이", "들리"}
)
_OWN_MODES = frozenset({"want", "like", "dislike", "habit", "ever", "try"})
_BODILY = _EXPERIENCES - {"하", "배우"} | {"살", "자", "입", "쓰", "사", "다니", "키우", "사용하", "운동하", "요리하"}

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


def _is_stem(morpheme: Morpheme) -> bool:
    return morpheme.tag[:2] in _STEMS or morpheme.tag in _SUFFIXES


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
    return (link, trait or "auxiliary") if _is_stem(morphemes[link]) else None


def _is_past(morphemes: list[Morpheme], position: int) -> bool:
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
        following = morphemes[position + 1].tag
        if tag in _NOUNS and following not in _SUFFIXES and morphemes[position + 1].form != "중":
            has_noun = True
        elif tag in ("EF", "MAJ", "SW") and following[0] not in "JV":
            return position + 1
        elif (has_noun or form in _TURNS) and tag == "EC" and form not in _WITHIN_A_CLAUSE and following[:2] != "VX":
            return position + 1 + (following == "JX")
    return start


def _taste(forms: list[str], core: int, stem: str, traits: set[str]) -> str | None:
    if not traits.isdisjoint(("want", "can", "will", "plan", "guess", "inviting", "hearsay")):
        return None
    taste = _TASTES.get(stem)
    aside = "trailing" in traits and "me" not in traits
    if stem == "좋" and not aside and traits.isdisjoint(("past", "agreeing", "supposing", "noticing", "hearsay")):
        before = forms[max(0, core - 3) : core]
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
    final = next((position for position in range(end - 1, start - 1, -1) if _is_stem(morphemes[position])), None)
    if final is None:
        return None
    if final - 2 > start and forms[final - 1 : final + 1] == ["말", "이"] and morphemes[final - 2].tag[:2] == "EC":
        return read_clause(analysis, start, final - 1, traits)  # 비싸지만 말이야
    tail = [morpheme for morpheme in morphemes[final + 1 : end] if morpheme.tag[0] in "EN"]
    if tail and tail[-1].form == "중":
        traits.add("ongoing")
    elif not tail or tail[0].tag in ("ETM", "ETN") or (tail[-1].tag in _NOUNS and tail[0].tag == "EC"):
        return None
    if sum(morpheme.tag in _NOUNS or morpheme.tag == "MAG" for morpheme in morphemes[final:end]) > 2:
        return None
    ending = next((morpheme.form for morpheme in tail if morpheme.tag != "EP"), "")
    traits.update(_ENDINGS.get(ending, "plain").split())
    core = last = final
    while leaning := _leans_on(morphemes, start, core):
        if last == core and leaning[1] in _LEFT_UNSAID and (leaning[1] == "hearsay" or not _is_past(morphemes, core)):
            last = leaning[0]
        core = leaning[0]
        traits.add(leaning[1])
    chain = forms[core + 1 : end]
    if _is_past(morphemes, core) or not {"었", "었었"}.isdisjoint(chain):
        traits.add("past")
    cannot = ending in ("어", "어요") and not {"못", "못하"}.isdisjoint(forms[max(0, core - 1) : end])  # 못 참겠어
    if "겠" in chain and "모르" not in forms[core:end] and forms[core] != "알" and not cannot:
        intends = ending == "습니다" and (morphemes[core].tag[:2] == "VV" or morphemes[core].tag == "XSV")
        traits.add("resolve" if "어야" in chain else "promising" if intends else "supposing")
    if not {"안", "못", "없", "모르", "않", "못하"}.isdisjoint(chain):
        traits.update(("negated", "reversed"))  # the core alone would say the opposite
    elif morphemes[core].tag == "VCN" or (core and forms[core - 1] in ("안", "못")):
        traits.add("negated")
    tag = morphemes[core].tag
    stem = forms[core - 1] + forms[core] if tag in _SUFFIXES else forms[core]
    if stem in ("좋", "싫") and chain[:2] == ["어", "하"]:  # Kiwi sometimes splits 좋아하다
        stem, tag = conjugate(stem, tag, "어") + "하", "VV"
    if stem in ("있", "없"):
        traits.add("exists" if stem == "있" else "lacks")
    elif stem == "모르":
        traits.add("unsure")
    else:
        traits.add("copula" if tag[:2] == "VC" else "action" if tag[:2] in ("VV", "VX") or tag == "XSV" else "quality")
    if ending in ("어", "어요") and "me" not in traits and "past" not in traits and "꼭" in forms[start:core]:
        traits.add("urging")
    if stem == "같" and morphemes[core - 1].tag == "NNG":  # 좋은 취미 같아
        traits.add("seems")
    if stem in _HAPPENINGS:
        traits.add("happening")
    if stem in _EXPERIENCES or "try" in traits:
        traits.add("experience")
    if taste := _taste(forms, core, stem, traits):
        traits.add(taste)
    return Clause(_clause_start(morphemes, start, core), core, last, ending)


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
    if len(words) >= _LONGEST_ECHO or len(text) > 5 * _LONGEST_ECHO or not _PLAIN_WORDS.fullmatch(text):
        return None
    return text


def _is_about_the_user(stem: str, traits: set[str]) -> bool:
    """Only then is -시- right."""
    if stem in _HAPPENINGS or not traits.isdisjoint(("other", "hearsay")):
        return False
    if "recalling" in traits and "me" not in traits:
        return False
    if not traits.isdisjoint(_OWN_MODES) or ("me" in traits and not traits.isdisjoint(("exists", "lacks"))):
        return True
    return "subject" not in traits and ("me" in traits or ("action" in traits and "can" not in traits))


def _noticed(analysis: Analysis, clause: Clause, traits: set[str], register: Register) -> str:
    """The last predicate, ending in -구나 or -군요."""
    stem, tag, _, _ = analysis.morphemes[clause.last]
    past = _is_past(analysis.morphemes, clause.last)
    if tag[:2] == "VX" and stem in ("않", "못하", "하"):
        acts = "action" in traits and traits.isdisjoint(("want", "ongoing"))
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
    if form == "verb":
        stem = analysis.forms[position - 1] + stem if tag in _SUFFIXES else stem
        return stem if "action" in traits and stem in _BODILY else None
    if "wh" in traits or (form in ("echo", "agreed") and not traits.isdisjoint(("will", "guess"))):
        return None
    if (
        position == clause.core != clause.last
        and "reversed" in traits
        and traits.isdisjoint(("question", "ever", "try"))
    ):
        return None
    before = _words_before(analysis, clause.start, position, fillers)
    if before is None or not (before or ("question" in traits and len(stem) > 1)):
        return None
    if form != "echo" and form != "agreed" and before.count(" ") > _LONGEST_PHRASE:
        return None
    if stem in _NEVER_SAID_BACK or analysis.forms[clause.core] in _NEVER_SAID_BACK:
        return None
    past = _is_past(analysis.morphemes, position)
    if tag == "VCP":
        noun = analysis.morphemes[position - 1]
        if noun.tag[0] not in "NXS" or noun.tag == "NP" or noun.form not in before or form not in ("echo", "agreed"):
            return None
        before = before[: before.rfind(noun.form)] + noun.form  # 의사였어: the copula shares a syllable
        ending = _ENDINGS_SAID_BACK[form][register]
        own = "habit" in traits or ("me" in traits and " " not in before)
        honoured = form == "echo" and register != "casual" and own and "subject" not in traits and not past
        copula = conjugate("이었" if past else "이시" if honoured else "이", tag, ending)
        return with_particle(before, copula)
    if form == "echo":
        return before + _noticed(analysis, clause, traits, register)
    if form == "agreed":
        return before + conjugate(conjugate(stem, tag, "었") if past else stem, tag, _ENDINGS_SAID_BACK[form][register])
    ending = {"stem": "", "linked": "어", "will": "을", "doing": "는", "done": "은", "provided": "으면"}[form]
    return before + (conjugate(stem, tag, ending) if ending else stem)
