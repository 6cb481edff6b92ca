"""Says a Korean clause back to the user, with the ending that a line needs."""

import re
from collections.abc import Iterator
from itertools import pairwise

from maltu.bot.replies.korean_clause import ASKING_WORDS, EXPERIENCES, HAPPENINGS, SUFFIXES, Clause, is_past
from maltu.language.korean.conjugation import conjugate
from maltu.language.korean.hangul import with_particle
from maltu.language.types import Analysis, Morpheme, Register

_MOST_WORDS, _MOST_WORDS_ASKED = 4, 6  # before the predicate
_MOST_FILLERS = 2
_WORD_LENGTH = 4  # characters, on average
_NOUNS = frozenset({"NNG", "NNP", "SL"})
_OPENS_A_WORD = frozenset({"NN", "VV", "VA", "VX", "MA"})
_MAKE_COMPOUNDS = frozenset({"하", "되", "나", "들", "받", "시키", "지", "치", "없", "맞", "넘"})
_CLOSES_A_PHRASE = frozenset({"JKS", "JX", "JKB", "EC", "MAG"})
_JOINS_ON = frozenset(
    {"랑", "이랑", "와", "과", "하고", "나", "이나", "보다", "거나", "안", "못", "더", "게", "어", "다고", "라고"}
)
_EMPHASIS = frozenset({"진짜", "정말", "완전", "대박", "사실", "지금", "요즘", "보통", "조금", "제일", "이제"})
_ASKS_NO_FACT = frozenset(
    {"말", "어떡하", "알", "모르", "묻", "물어보", "생각하", "그렇", "그러", "맞", "아니", "궁금하", "말하"}
)
_RUDE_OR_HUMBLE = re.compile("드리$|뵙|여쭙|처먹|쳐먹|뒤지|꺼지|닥치|쩔|미치|돌아버리")
_SLANG = re.compile("빡 ?[치쳐친쳤침]")  # by its letters, which the analyser splits in many ways
_SHORTENED = re.compile("([뭐머거꺼])인지$")
_MISSPELT_WHAT = re.compile(r"\b(?:머|멀|모)(?:로|가|를|랑)? ")
_CALLS_THEN_TELLS = re.compile("(?:엄마|아빠|여보|오빠|언니|누나|형) [나저] ")  # 엄마 저 도착했어요
_PLAIN_WORDS = re.compile(r"[가-힣A-Za-z0-9 ]*")
_HONORIFIC_VERBS = {"먹": "드시", "마시": "드시", "자": "주무시"}
_PLAIN_VERBS = {"드시": "먹", "주무시": "자", "계시": "있"}
_ENDINGS_SAID_BACK = {
    "echo": {"formal": "군요", "polite": "군요", "casual": "구나"},
    "agreed": {"formal": "습니다", "polite": "죠", "casual": "지"},
}
_ME = frozenset({"나", "내", "저", "제"})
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
        "거리",
        "위하",
        "말하",
        "이해하",
        "알",
        "대단하",
        "부럽",
        "생각하",
        "고맙",
    }
)
_SAY_NOTHING_ALONE = frozenset({"말", "문제", "의외", "일", "처음", "최고", "다행", "대박", "걱정"})
_OWN_MODES = frozenset({"want", "like", "dislike", "habit", "ever", "try"})
_BODILY = EXPERIENCES - {"하", "배우"} | {"살", "자", "입", "쓰", "사", "다니", "키우", "사용하", "운동하", "요리하"}


def _spaced(analysis: Analysis, start: int, position: int) -> str:
    """The text up to a predicate's stem, spaced as it should be: 간곳 이없 becomes 간 곳이 없."""
    text, cut = "", analysis.morphemes[start].start
    for before, morpheme in pairwise(analysis.morphemes[start : position + 1]):
        if before.end < morpheme.start and (morpheme.tag[0] == "J" or morpheme.tag in SUFFIXES):
            text, cut = text + analysis.text[cut : before.end], morpheme.start
        elif before.end == morpheme.start and morpheme.tag[:2] in _OPENS_A_WORD and _closes_a_word(before, morpheme):
            text, cut = f"{text}{analysis.text[cut : before.end]} ", morpheme.start
    return text + analysis.text[cut : analysis.morphemes[position].start]


def _closes_a_word(morpheme: Morpheme, following: Morpheme) -> bool:
    if morpheme.tag in ("NNB", "NNG"):
        return following.tag[:2] in ("VV", "VA") and following.form not in _MAKE_COMPOUNDS
    if morpheme.tag == "MM":
        return len(morpheme.form) > 1 or following.tag == "NNB"
    if morpheme.tag == "MAG":
        if len(morpheme.form) == 1 and (following.form == morpheme.form or following.tag[:2] == "NN"):
            return False  # 쑥쑥 and 안방, misread as two words
        return following.form not in ("하", "되") or morpheme.form == "안"
    return morpheme.tag[0] == "J" or morpheme.tag == "ETM" or (morpheme.tag == "EC" and morpheme.form != "어")


def _needs_its_speaker(morphemes: list[Morpheme]) -> bool:
    """Whether the words would be wrong from the bot: 너한테, 나와 같은, or 내가 사는 곳 without its 내가."""
    has_me = False
    for (form, tag, _, _), following in pairwise(morphemes):
        if tag == "EF" or (tag == "NP" and form in _YOU) or (has_me and tag[:2] == "VV" and following.tag == "ETM"):
            return True
        if tag == "NP" and form in _ME:
            if following.tag in ("JKB", "JC") and following.form not in ("한테", "에게"):
                return True
            has_me = following.tag == "JKS"
    return False


def _words_before(
    analysis: Analysis, start: int, position: int, fillers: frozenset[str], most: int = _MOST_WORDS
) -> str | None:
    """The clause up to a predicate's stem, without the words that only the user could say."""
    morphemes = analysis.morphemes
    while start < position and morphemes[start].tag in ("IC", "MAJ", "SP", "SW", "SF", "SO"):
        start += 1
    if morphemes[start].tag == "NNG" and _CALLS_THEN_TELLS.match(analysis.text, morphemes[start].start):
        start += 1
    if morphemes[start].tag == "NP" and morphemes[start].form in _YOU and morphemes[start + 1].tag != "JKB":
        start = min(position, start + 1 + (morphemes[start + 1].tag[0] == "J"))
    if analysis.text.count(" ", morphemes[start].start, morphemes[position].start) > most + _MOST_FILLERS:
        return None
    mid_word = start and morphemes[start - 1].end >= morphemes[start].start and morphemes[start - 1].tag[0] != "S"
    if mid_word or morphemes[start].tag[0] in "JE":
        return None  # a misread word or a stray full stop has cut the clause
    if morphemes[start].tag in ("VCP", "NNB") or _needs_its_speaker(morphemes[start : position + 1]):
        return None
    *words, attached = _spaced(analysis, start, position).split(" ")
    words = [
        word
        for place, word in enumerate(words)
        if word and (word.rstrip(",") not in fillers or (place and word == "전"))
    ]
    text = " ".join([*words, attached])
    if len(words) > most or len(text) > most * _WORD_LENGTH or not _PLAIN_WORDS.fullmatch(text):
        return None
    return text


def _starts(morphemes: list[Morpheme], clause: Clause) -> Iterator[int]:
    """Where the words to say back may start: the whole clause, then its shorter ends that need nothing before them."""
    yield clause.start
    earliest = clause.start + 1
    for position in range(clause.start, clause.core):
        if morphemes[position].tag in ("EC", "ETM", "ETN", "SP") and morphemes[position - 1].tag[:2] != "VA":
            earliest = position + 1
    for position in range(earliest, clause.core):
        before, morpheme = morphemes[position - 1 : position + 1]
        if before.end < morpheme.start and before.tag in _CLOSES_A_PHRASE and before.form not in _JOINS_ON:
            yield position


def _gist(analysis: Analysis, clause: Clause, position: int, fillers: frozenset[str]) -> str | None:
    """As much of a statement as is short enough to say back, if that names something."""
    morphemes = analysis.morphemes
    if "왜" in analysis.forms[clause.start : position] or "어야" in analysis.forms[clause.start - 1 : clause.start]:
        return None  # a complaint, or something that is true only on a condition
    for start in _starts(morphemes, clause):
        if not any(
            noun.tag in _NOUNS and following.tag not in SUFFIXES and noun.form not in _EMPHASIS
            for noun, following in pairwise(morphemes[start : clause.core + 1])
        ):
            break
        if before := _words_before(analysis, start, position, fillers):
            return before
    return None


def _is_about_the_user(stem: str, traits: set[str]) -> bool:
    """Only then is -시- right."""
    if stem in HAPPENINGS or not traits.isdisjoint(("other", "hearsay")):
        return False
    if "recalling" in traits and "me" not in traits:
        return False
    if not traits.isdisjoint(_OWN_MODES) or ("me" in traits and not traits.isdisjoint(("exists", "lacks"))):
        return True
    says_of_self = "me" in traits and "seems" not in traits
    implied = {"action", "alone"} <= traits and traits.isdisjoint(("can", "because"))
    return "subject" not in traits and (says_of_self or implied)


def _makes_a_verb(analysis: Analysis, position: int) -> bool:
    """재밌어 하다 and 좋아야 하다 conjugate as verbs, though they are built on adjectives."""
    return analysis.forms[position] == "하" and analysis.forms[position - 1] in ("어", "어야")


def _acts(analysis: Analysis, clause: Clause, traits: set[str]) -> bool:
    """Whether the last predicate conjugates as a verb."""
    stem, tag, _, _ = analysis.morphemes[clause.last]
    if tag[:2] == "VX" and stem in ("않", "못하", "하"):
        return _makes_a_verb(analysis, clause.last) or ("action" in traits and traits.isdisjoint(("want", "ongoing")))
    if tag == "XSV":
        root = analysis.morphemes[clause.last - 1]
        return root.tag not in ("XR", "MAG") or len(root.form) == 1  # 가물가물하다 is an adjective; 잘하다 is not
    return tag[:2] in ("VV", "VX") and stem not in ("있", "싶")


def _whether(analysis: Analysis, clause: Clause, traits: set[str], fillers: frozenset[str]) -> str | None:
    """A question as part of a sentence: 어디서 파는지."""
    proposes = {"wondering", "action"} <= traits and traits.isdisjoint(("can", "subject", "happening", "past"))
    if (
        proposes
        or {"wondering", "try"} <= traits
        or clause.stem in _ASKS_NO_FACT
        or not traits.isdisjoint(("me", "with_me", "favour", "may", "quoting"))
    ):
        return None
    if "question" not in traits or ("negated" in traits and "why" not in traits):
        return None
    before = _words_before(analysis, clause.start, clause.last, fillers - {"뭐"}, _MOST_WORDS_ASKED)
    if not before or (
        "wh" in traits and ASKING_WORDS.keys().isdisjoint(analysis.forms[clause.start : clause.last + 1])
    ):
        return None
    if _MISSPELT_WHAT.search(before):
        return None
    stem, tag, _, _ = analysis.morphemes[clause.last]
    stem, past = _PLAIN_VERBS.get(stem, stem), is_past(analysis.morphemes, clause.last)
    describes = not traits.isdisjoint(("quality", "copula")) and "가 " not in before and "이 " not in before
    for noun, particle in pairwise(analysis.morphemes[clause.start : clause.last] if describes else ()):
        if noun.tag in _NOUNS and particle.tag == "JX" and particle.form in ("은", "는"):
            before = before.replace(f"{noun.form}{particle.form} ", f"{with_particle(noun.form, '이')} ")
    if tag == "VCP":
        noun = analysis.morphemes[clause.last - 1]
        if noun.tag[0] not in "NXS" or not before.endswith(noun.form):
            return None
        whole = with_particle(before, "이었는지") if past else f"{before}인지"
        return _SHORTENED.sub(lambda match: "뭔지" if match[1] in "뭐머" else "건지", whole)
    if past:
        return f"{before}{conjugate(stem, tag, '었')}는지"
    if "wondering" in traits and "why" not in traits:
        return before + conjugate(stem, tag, "을지")
    return before + conjugate(stem, tag, "는지" if _acts(analysis, clause, traits) or stem[-1] in "있없밌" else "은지")


def _noticed(analysis: Analysis, clause: Clause, traits: set[str], register: Register) -> str:
    """The last predicate, ending in -구나 or -군요."""
    stem, tag, _, _ = analysis.morphemes[clause.last]
    past, acts = is_past(analysis.morphemes, clause.last), _acts(analysis, clause, traits)
    respects_another = "other" in traits and analysis.forms[clause.last + 1 : clause.last + 2] in (["시"], ["으시"])
    if stem not in _PLAIN_VERBS and (respects_another or (register != "casual" and _is_about_the_user(stem, traits))):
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
    if _RUDE_OR_HUMBLE.search(clause.stem) or analysis.forms[clause.last] == "드리" or _SLANG.search(analysis.text):
        return None
    if clause.stem == "드세" or analysis.forms[clause.core - 1 : clause.core + 1] == ["계", "이"]:
        return None  # 드세요 and 계세요, misread
    if form == "whether":
        return _whether(analysis, clause, traits, fillers)
    position = clause.last if form in ("echo", "agreed") else clause.core
    stem, tag, _, _ = analysis.morphemes[position]
    whole = analysis.forms[position - 1] + stem if tag in SUFFIXES else stem
    if form == "verb":
        return whole if "action" in traits and whole in _BODILY else None
    if form == "echo" and not traits.isdisjoint(("ordering", "inviting", "urging", "forbidding", "promising")):
        return None
    if form == "echo" and {"tenseless", "action"} <= traits and traits.isdisjoint(("past", "like", "dislike", "want")):
        return None  # 치킨 시킴 may be done or under way
    if form == "echo" and {"explained", "action"} <= traits and "past" not in traits and "me" not in traits:
        return None  # 취미는 산에 가는 거야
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
    if "question" in traits and form in ("stem", "linked") and analysis.forms[position - 1] in ("안", "못"):
        return None  # the line adds a denial of its own
    if "question" in traits:
        stem = _PLAIN_VERBS.get(stem, stem)  # the bot must not honour itself
        before = _words_before(analysis, clause.start, position, fillers, _MOST_WORDS - 1)
    else:
        before = _gist(analysis, clause, position, fillers)
    if before is None or not (before or len(stem) > 1):
        return None
    if not _NEVER_SAID_BACK.isdisjoint((stem, whole, analysis.forms[clause.core])):
        return None
    past = is_past(analysis.morphemes, position)
    if tag == "VCP":
        noun = analysis.morphemes[position - 1]
        if noun.form in _SAY_NOTHING_ALONE:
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
