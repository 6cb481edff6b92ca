"""Pronouns and honorific nouns, with the particles after them."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from maltu.language.korean import honour, moods, tables
from maltu.language.korean.clauses import shows, speaker_is_topic
from maltu.language.korean.hangul import is_syllable, particle_after, with_particle
from maltu.language.korean.readings import START
from maltu.language.korean.sentences import Sentence
from maltu.language.types import Edit, Morpheme

_SHAPED_PARTICLES = frozenset(
    {"이", "가", "은", "는", "을", "를", "과", "와", "으로", "로", "이랑", "랑", "이나", "나"}
)
_HONORIFIC_PARTICLES = {"께서는": "은", "께서도": "도", "께서": "이", "께": "에게"}
_MISTAKEN_PRONOUNS = frozenset({"저", "님", "제", "내", "네", "전"})
_LONGEST_SENTENCE = 150  # morphemes; in a longer one, weighing each 나 would take quadratic time
_ITS_OWN = re.compile("제(?:멋|맛|자리|값|때|구실|시간| 몫을 [하해했톡])|내(?:[일년달용역부선과]|후년)")  # not "my"
_OWNED = re.compile("(?: [가-힣]{1,8}){1,2}[이가은는을를에] ")
_YOUR_TURN = re.compile("네 차례(?:야|다|가 [되됐돼오왔])")  # not "four times"
_OPENING_YOU = re.compile(
    "(?:너는|넌|너) (?!어때|때문|[가-힣]*(?:같|처럼|말고|없이))|(?:네|니) (?=이름|나이|취미|생일)|너도 (?=같이|함께)"
)
_CALL = re.compile(r"(?:\A|(?<=\n)|(?<=[.!?,] ))(?P<name>[가-힣]{2,3})[아야](?=[,.!?~]|\Z| )")
_THEN_ASKS = re.compile(r", (?![^.!?\n]{0,60}야\?)[^.!?\n]{1,60}\?")


def _with_next_particle(sentence: Sentence, position: int, word: str) -> Edit:
    """Replace a noun, and refit the particle after it."""
    _, _, start, end = sentence.morphemes[position]
    for form, tag, at, stop in sentence.morphemes[position + 1 : position + 2]:
        if at == end and tag[0] == "J" and form in _SHAPED_PARTICLES:
            return Edit(start, stop, with_particle(word, "이나" if form == "나" else form))
    return Edit(start, end, word)


def _follows_a_name(sentence: Sentence, position: int) -> bool:
    """A nickname can look like anything, or be hidden in a link, so 님 is "you" only in plain chat: 님은 어때요?"""
    before = sentence.morphemes[position - 1].tag if position else ""
    if before.startswith(("N", "W", "X", "SL", "SN", "SSC")) or sentence.level == "formal":
        return True
    start = sentence.morphemes[position].start
    reports = bool(sentence.predicate and sentence.predicate.tense) and not sentence.asks  # 님이 들어왔어요
    return sentence.text.startswith(("님께", "님의 차례", "님 차례"), start) or (
        reports and sentence.text.startswith(("님이 ", "님을 ", "님의 ", "님에게"), start)
    )


def _is_pronoun(sentence: Sentence, position: int) -> bool:
    text, morphemes, classes = sentence.text, sentence.morphemes, tables.word_classes()
    form, tag, start, end = morphemes[position]
    before = morphemes[position - 1] if position else None
    if is_syllable(text[start - 1 : start]):
        return False
    if form == "님":  # after a name it is a title
        return tag[0] == "N" and not _follows_a_name(sentence, position)
    if _ITS_OWN.match(text, start):
        return False
    if tag == "NP":
        return not (text[start:end] == "저" and text.startswith((",", "..", "…"), end))
    # 제, 내, 네 and 전 are often taken for a prefix, a number or a noun.
    if not text.startswith(" ", end) or position + 1 == len(morphemes):
        return False
    following = morphemes[position + 1]
    if form == "저":
        return following.tag == "MAG" or following.form in classes["after_person"]
    if form == "전":
        opens = before is None or before.tag in ("SF", "SP", "MAJ", "IC")
        return opens and following.form not in classes["after_former"]
    if form == "네":
        # Nobody answers 네 in 반말, so before a noun with a particle it is "your".
        owns = tag == "MM" or (
            tag == "IC" and sentence.level == "casual" and (_OWNED.match(text, end) or shows(sentence, "holding"))
        )
        if sentence.level == "casual" and _YOUR_TURN.match(text, start):
            return True
        return bool(owns) and following.tag == "NNG" and following.form not in classes["counters"]
    return tag in ("MM", "XPN") and following.tag != "SN" and following.form not in classes["after_proper"]


def _is_reader(sentence: Sentence, position: int) -> bool:
    """In a notice, 내 is the reader's: 내 글에 댓글이 달렸어. A 내가 that acts in the main clause is the speaker."""
    rest = sentence.morphemes[position + 1 :]
    if rest and rest[0].form in ("가", "는", "ᆫ", "도") and all(each.tag != "ETM" for each in rest[1:4]):
        return False
    if speaker_is_topic(sentence) or shows(sentence, "speakers"):
        return False
    owns_or_did = sentence.text.startswith(("내 ", "내가 ", "나의 "), sentence.morphemes[position].start)
    return owns_or_did and (shows(sentence, "holding") or shows(sentence, "notice"))


def _means_oneself(sentence: Sentence, position: int) -> bool:
    """Whether 나 may stand for anybody. To keep it is only less humble, but 저 would change the meaning."""
    morphemes, predicate = sentence.morphemes, sentence.predicate
    if len(morphemes) > _LONGEST_SENTENCE:
        return False
    if shows(sentence, "screen") or _is_reader(sentence, position):
        return True
    if sentence.asks or sentence.text.startswith(("나도 ", "나는 ", "난 "), morphemes[0].start):
        return False
    if shows(sentence, "oneself"):
        return True
    if not predicate or predicate.ending != "어" or predicate.stem.endswith("주"):
        return False
    # In advice, the 나 of an inner clause is the listener's: 나를 존중하는지 살펴봐.
    inner = morphemes[position : predicate.first]
    if any(form in ("ᆫ", "은", "던", "테", "터", "니까") and tag[0] in "EN" for form, tag, _, _ in inner):
        return False  # 내가 보낸 걸 봐, 내가 할 테니까 쉬어
    nested = any(tag == "ETM" or (tag == "EC" and form not in ("어", "면", "으면")) for form, tag, _, _ in inner)
    return nested and moods.plain_mood(sentence, predicate) == "command"


def pronoun_edits(sentence: Sentence, *, lowering: bool) -> Iterator[Edit]:
    text, morphemes, table = sentence.text, sentence.morphemes, tables.pronouns(lowering)
    for position, (form, tag, start, end) in enumerate(morphemes):
        if (tag != "NP" and form not in _MISTAKEN_PRONOUNS) or not _is_pronoun(sentence, position):
            continue
        if not lowering and form in ("나", "내") and _means_oneself(sentence, position):
            continue
        following = morphemes[position + 1] if position + 1 < len(morphemes) else None
        if not lowering and (omitted := _omitted_you(sentence, position)):
            yield omitted
        elif stops := [
            each.end
            for each in morphemes[position + 1 : position + 3]
            if each.tag[0] == "J" and text[start : each.end] in table
        ]:
            yield Edit(start, stops[-1], table[text[start : stops[-1]]])
        elif word := table.get(text[start:end]):
            if word == "너" and following and following.start > end and _is_owned(following):
                word = "네"
            yield _with_next_particle(sentence, position, word)


def _omitted_you(sentence: Sentence, position: int) -> Edit | None:
    """당신 can sound cold, and a question needs no "you": 너 어디 가? is 어디 가요? Nor does 네 주문."""
    start = sentence.morphemes[position].start
    yours = sentence.text.startswith("네 ", start) and shows(sentence, "yours")
    if yours or (sentence.text.startswith("너 ", start) and not position and shows(sentence, "notice")):
        return Edit(start, start + 2, "")
    if (
        not sentence.asks
        or not sentence.predicate
        or (position and sentence.morphemes[position - 1].tag[0] not in "SI")
    ):
        return None
    match = _OPENING_YOU.match(sentence.text, start, sentence.predicate.end)
    return Edit(*match.span(), "") if match else None


def _is_owned(noun: Morpheme) -> bool:
    """Whether a bare "you" before this word means "your": 당신 생각, but 당신 정말."""
    return noun.tag in ("NNG", "NNB") and noun.form not in tables.word_classes()["after_person"]


def noun_edits(sentence: Sentence) -> Iterator[Edit]:
    """Plain nouns in place of those that honour the listener."""
    nouns = tables.honorific_words()["noun"]
    for position, (form, tag, start, _) in enumerate(sentence.morphemes):
        if form in ("께서", "께") and position and honour.is_listener(sentence.morphemes, position - 1):
            written = next(each for each in _HONORIFIC_PARTICLES if sentence.text.startswith(each, start))
            yield Edit(
                start, start + len(written), particle_after(sentence.text[start - 1], _HONORIFIC_PARTICLES[written])
            )
        elif form in nouns and tag[0] == "N" and not is_syllable(sentence.text[start - 1 : start]):
            suffixed = any(
                each.tag[:2] == "XS" or each.form in ("드리", "하")
                for each in sentence.morphemes[position + 1 : position + 2]
            )
            if form == "말씀" and sentence.text.startswith((" 주", "주"), start + len(form)):
                yield Edit(start, start + len(form), "말해")
            elif not suffixed and not honour.owner_is_other(sentence, position):
                yield _with_next_particle(sentence, position, nouns[form][0].form)


def call_edits(text: str, morphemes: list[Morpheme]) -> Iterator[Edit]:
    """존댓말 calls nobody with 야 or 아: 민수야 is 민수 님."""
    for call in _CALL.finditer(text):
        start, end = call.span()
        word = morphemes[bisect_left(morphemes, start, key=START) : bisect_left(morphemes, end, key=START)]
        tags = {each.tag for each in word[:-1]} - {"VCP"}
        if call["name"] in tables.word_classes()["not_names"] or not tags <= {"NNG", "NNP"}:
            continue
        # The analyser takes the 야 after a name that is also a noun for the copula, so a question must follow.
        asks = text[end - 1] == "야" and not call["name"].endswith("이") and _THEN_ASKS.match(text, end)
        named = tags == {"NNP"} and text.startswith(",", end) and not call["name"].endswith("이")
        if tags and (word[-1].tag == "JKV" or asks or named):
            yield Edit(start, end, f"{call['name']} 님")
