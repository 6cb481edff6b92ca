"""Who a sentence honours. 반말 drops the honour paid to the listener and keeps the honour paid to others."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from maltu.language.korean import tables
from maltu.language.korean.clauses import shows
from maltu.language.korean.sentences import Predicate, Sentence
from maltu.language.types import Morpheme

_REACH = 40  # morphemes; a subject further back than this belongs to another clause
_THEN_SORRY = re.compile(" (?:(?:대단히|정말|진심으로|매우|너무) )?(?:죄송|감사)")
_DEPENDENT_NOUNS = frozenset({"것", "거", "수", "적", "줄", "때", "듯", "터", "편", "중", "모양", "예정", "리"})


def _is_elder(morphemes: list[Morpheme], position: int) -> bool:
    form, tag, _, _ = morphemes[position]
    classes = tables.word_classes()
    if form == "들" and position:
        return _is_elder(morphemes, position - 1)
    if form == "님":
        return bool(position) and morphemes[position - 1].form in classes["elders"] | classes["titles"]
    if form == "분":
        return (
            bool(position) and morphemes[position - 1].tag not in ("SN", "NR") and morphemes[position - 1].form != "몇"
        )
    return tag[0] == "N" and (form in classes["elders"] or (form.endswith("님") and form not in classes["listeners"]))


def is_listener(morphemes: list[Morpheme], position: int) -> bool:
    form = morphemes[position].form
    return form in tables.word_classes()["listeners"] or (form == "님" and not _is_elder(morphemes, position))


def elder_is_subject(morphemes: list[Morpheme], before: int) -> bool | None:
    """Whether the nearest person who could be the subject is an honoured third party; None if nobody is named."""
    inside_clause = False
    for position in range(before - 1, max(-1, before - _REACH), -1):
        form, tag, _, end = morphemes[position]
        following = morphemes[position + 1]
        if tag == "ETM" and following.form not in _DEPENDENT_NOUNS:
            inside_clause = True
        elif tag[0] == "N" or tag == "XSN":
            marked = following.tag == "JKS" or following.form in ("은", "는", "ᆫ", "도", "만")
            bare = following.start > end and following.tag[0] not in "JS"
            if not (marked or bare):
                continue
            if bare and morphemes[before][:2] in (("주", "VX"), ("보", "VX")) and following.tag == "NNG":
                continue  # 받는 분 이름을 적어 주세요
            if form == "손님" and following.form == "이":  # 손님이 오셨어요 is not said to the guest
                return True
            if is_listener(morphemes, position) or (marked and form in ("저", "나")):
                return False
            if following.form == "께서" or _is_elder(morphemes, position):
                # In 어머니가 해 주신 밥 드셨어요? the mother only cooked.
                if inside_clause and following.tag == "JKS" and _honoured_modifier(morphemes, position, before):
                    continue
                if not (bare and following.form in ("덕분", "때문", "생각", "대신", "선물", "댁", "뵙", "뵈", "모시")):
                    return True
    return None


def _honoured_modifier(morphemes: list[Morpheme], start: int, end: int) -> bool:
    return any(morphemes[at].tag == "ETM" and morphemes[at - 1].form[-1] == "시" for at in range(start + 1, end))


def honours_other(sentence: Sentence, predicate: Predicate) -> bool:
    """Whether the honour in a predicate goes to someone other than the listener."""
    morphemes = sentence.morphemes
    after = predicate.last + 1
    if morphemes[predicate.last].tag == "ETM" and any(
        _is_elder(morphemes, position) for position in range(after, min(after + 2, len(morphemes)))
    ):
        return True
    if predicate.ending in ("ㅂ시오", "십시오", "ㄹ래요") or (predicate.stem == "말" and predicate.tag == "VX"):
        return False
    if predicate.stem == "돌아가" and predicate.tense == ("었",) and not sentence.asks:
        return True
    if predicate.ending in ("대요", "ㄴ대요", "래요"):  # hearsay is about someone else
        return True
    if _advises(sentence, predicate):
        return False
    subject = elder_is_subject(morphemes, predicate.first)
    if subject and predicate.stem in ("있", "없") and _is_elder(morphemes, max(0, predicate.first - 2)):
        return False  # in 좋아하는 선생님이 있으세요? the listener has one; the teacher would be 계시다
    if subject is None:
        return sentence.elder_is_topic and not sentence.asks and "겠" not in predicate.tense and _describes(predicate)
    before = morphemes[predicate.first - 1].form
    if not tables.word_classes()["feelings"].isdisjoint((predicate.stem, before)) and "겠" in predicate.tense:
        return False
    return subject and not _subject_has_changed(sentence, predicate)


def _advises(sentence: Sentence, predicate: Predicate) -> bool:
    """Advice goes to the listener, even where it is meant for elders: 어르신은 외출을 피하세요."""
    if sentence.asks or predicate.tense or predicate.ending != "어요":
        return False
    clause = takewhile(lambda each: each.tag not in ("EC", "ETM"), reversed(sentence.morphemes[: predicate.first]))
    has_subject = any(each.tag == "JKS" for each in clause) or any(each.form == "께서" for each in sentence.morphemes)
    return predicate.stem in tables.word_classes()["advice"] and not has_subject


def _describes(predicate: Predicate) -> bool:
    """Whether the predicate cannot be a command."""
    lasting = predicate.tag.startswith(("VA", "VC", "XSA")) or predicate.stem in ("계시", "좋아하", "싫어하")
    return lasting or bool(predicate.tense) or predicate.ending in ("ㅂ니다", "습니다", "거든요")


def _subject_has_changed(sentence: Sentence, predicate: Predicate) -> bool:
    """After 어머니가 오시면 or 어머니가 편찮으셔서, a request or a guess at feelings is about the listener."""
    if "겠" not in predicate.tense and (_describes(predicate) or predicate.ending not in ("어", "어요")):
        return False
    for position in range(predicate.first - 1, max(-1, predicate.first - _REACH), -1):
        form, tag, _, _ = sentence.morphemes[position]
        if tag == "EC" and form.endswith(("면", "니까", "어서", "니", "데")):
            return True
        if _is_elder(sentence.morphemes, position):
            break
    return False


def serves_other(sentence: Sentence, predicate: Predicate) -> bool:
    """Whether a humble verb such as 드리다 or 뵙다 is aimed at someone other than the listener."""
    morphemes = sentence.morphemes
    for position in range(predicate.first - 1, max(-1, predicate.first - _REACH), -1):
        following = morphemes[position + 1]
        if following.form == "께":
            return not is_listener(morphemes, position)
        counted = morphemes[position].form == "분" and morphemes[position - 1].form in ("한", "두", "세", "네")
        owns = following.tag in ("JKG", "NNG") and shows(sentence, "notice")  # 기사님 연락처를 보내 드립니다
        if _is_elder(morphemes, position) and following.tag not in ("JKS", "SP", "XSN") and not (counted or owns):
            return True
    # The listener can only be asked to serve someone else: 전화 드려 보세요.
    return predicate.honoured


def owner_is_other(sentence: Sentence, position: int) -> bool:
    """Whether the honorific noun at `position` is someone else's: 할머니 연세, 선생님의 말씀."""
    morphemes, near = sentence.morphemes, range(max(0, position - 6), position)
    return any(_is_elder(morphemes, at) and morphemes[at + 1].form != "께" for at in near)


def names_receiver(sentence: Sentence) -> bool:
    """Whether something is given to a named party, who may not merit 드리다: 동생한테 줄게."""
    return any(
        mark.form in ("에게", "한테") and noun.form not in ("나", "너") for noun, mark in pairwise(sentence.morphemes)
    )


def leaves_elder_as_topic(sentence: Sentence, predicate: Predicate) -> bool:
    """Whether the sentence honours a third party, whom the next one may go on about without naming."""
    return predicate.is_honorific and honours_other(sentence, predicate)


def swap_stem(predicate: Predicate, text: str, kind: str) -> None:
    """Apply the first row of this kind in honorific_words.tsv that fits."""
    for stem in tables.honorific_words()[kind].get(predicate.stem, ()):
        if stem.fits(text, predicate.start):
            predicate.stem, predicate.tag = stem.form, stem.tag
            return


def _ending_without_honour(stem: str, ending: str) -> str:
    """Some endings take another shape on a bare stem: 웃으시니 is 웃으니, 계신 is 있는, 없으신가 is 없나."""
    if ending == "니":
        return "으니"
    if not stem.endswith(("있", "없")):
        return ending
    if ending.startswith(("ㄴ다", "ㄴ대", "는구")):
        return ending[1:]
    if ending == "ㄴ가":
        return "나"
    return "는" + ending[1:] if ending[0] == "ㄴ" else ending


def lowered(sentence: Sentence, predicate: Predicate) -> Predicate:
    """A copy of the predicate without the honour that it pays to the listener."""
    text, words, new = sentence.text, tables.honorific_words(), replace(predicate)
    if predicate.stem in words["humbles"] and not serves_other(sentence, predicate):
        swap_stem(new, text, "humbles")
        if (
            new.stem == "물어보"
            and new.ending == "어"
            and text[new.end : new.end + 2].strip()[:1] in tuple("보봐볼본봤봅")
        ):
            new.stem, new.tag = "묻", "VV-I"  # 여쭤 보다 brings its own 보다
    if predicate.is_honorific:
        if not honours_other(sentence, predicate):
            swap_stem(new, text, "honours" if predicate.stem in words["honours"] else "wished")
            new.honoured, new.ending = False, _ending_without_honour(new.stem, new.ending)
    elif predicate is sentence.predicate or predicate.stem == "죄송하" or predicate.ending == "지만":
        swap_stem(new, text, "thanks")
    if (new.stem, new.ending) == ("고맙", "며"):
        new.ending = "고"
    if new.ending == "어" and _THEN_SORRY.match(text, new.end) and new != predicate:
        new.ending = "어서"  # 불편을 드려 죄송합니다: speech needs the 서 that writing leaves out
    return new
