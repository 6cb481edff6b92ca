"""Rewriting one predicate: its stem, its honour and its ending."""

from maltu.language.korean import honour, moods, tables
from maltu.language.korean.conjugation import conjugate
from maltu.language.korean.hangul import coda, is_syllable, particle_after, with_coda
from maltu.language.korean.sentences import Predicate, Sentence, read_predicate
from maltu.language.types import Edit, Register

_UNLISTED_POLITE: dict[Register, str] = {"casual": "-요", "polite": "=", "formal": "="}
_QUICK_QUESTION = 2  # words
_PRESENT_LIKE_VERBS = ("있", "없")


def _swap_stem(predicate: Predicate, text: str, kind: str) -> bool:
    for stem in tables.honorific_words()[kind].get(predicate.stem, ()):
        if stem.fits(text, predicate.start):
            predicate.stem, predicate.tag = stem.form, stem.tag
            return True
    return False


def lower(sentence: Sentence, predicate: Predicate) -> Predicate:
    """The predicate without the honour that it pays to the listener."""
    words, lowered = tables.honorific_words(), _copy(predicate)
    if predicate.stem in words["humbles"] and not honour.serves_other(sentence, predicate):
        _swap_stem(lowered, sentence.text, "humbles")
    if predicate.honoured or predicate.stem in words["honours"]:
        if not honour.honours_other(sentence, predicate):
            lowered.honoured = False
            _swap_stem(lowered, sentence.text, "honours" if predicate.stem in words["honours"] else "wished")
    elif (
        predicate.stem == "죄송하"
        or predicate.ending == "지만"
        or (predicate is sentence.predicate and predicate.ending != "어야죠")
    ):
        _swap_stem(lowered, sentence.text, "thanks")
    if lowered.stem.endswith(_PRESENT_LIKE_VERBS) and predicate.stem + "시" * predicate.honoured != lowered.stem:
        # 계신, 있으신 and 없으신데 are 있는 and 없는데, not 있은.
        if lowered.ending == "ㄴ가":
            lowered.ending = "나"
        elif lowered.ending[0] == "ㄴ" and not lowered.ending.startswith(("ㄴ다", "ㄴ대")):
            lowered.ending = "는" + lowered.ending[1:]
        elif lowered.ending[0] == "ㄴ" or lowered.ending.startswith("는구"):
            lowered.ending = lowered.ending[1:]
    if lowered.ending == "니" and predicate.honoured and not lowered.honoured:
        lowered.ending = "으니"
    if lowered.ending == "어" and lowered != predicate and sentence.text.startswith((" 죄송", " 감사"), predicate.end):
        lowered.ending = "어서"  # 불편을 드려 죄송합니다: speech needs the 서 that writing leaves out
    return lowered


def _copy(old: Predicate) -> Predicate:
    return Predicate(
        old.first, old.last, old.start, old.end, old.stem, old.tag, old.honoured, old.tense, old.ending, old.tense_end
    )


def _softened_question(sentence: Sentence, predicate: Predicate) -> str | None:
    """A quick question just takes 요 (뭐 해요?); people ask a longer one with -나요 or -ㄴ가요."""
    words = sentence.text.count(" ", sentence.morphemes[0].end, predicate.end) + 1
    if words <= _QUICK_QUESTION or "겠" in predicate.tense or not sentence.asks:
        return None
    if predicate.tense or predicate.stem.endswith(("있", "없", "않")) or predicate.tag.startswith(("VV", "XSV")):
        return None if predicate.stem == "힘들" else "나요"
    return "ㄴ가요" if predicate.tag.startswith("VC") else None


def _rule(sentence: Sentence, predicate: Predicate, level: Register) -> str:
    """The table's entry for the sentence's ending, with `plain` and the readings of -겠- worked out."""
    row = tables.endings().get(predicate.ending)
    asked, _, told = (row.becomes if row else _UNLISTED_POLITE)[level].rpartition("?")
    rule = asked if asked and sentence.asks else told
    if rule.startswith("hearsay:"):
        reported = any(form in tables.word_classes()["hearsay"] for form, *_ in sentence.morphemes[: predicate.first])
        return rule.removeprefix("hearsay:") if reported else "statement"
    if (
        predicate.tense == ("겠",)
        and rule == "statement"
        and predicate.stem.endswith("드리")
        and not moods.is_intended(sentence, predicate)
        and level != "formal"
    ):
        return "forecast"  # 담당자가 연락드리겠습니다
    if rule == "plain":
        rule = "statement" if level == "casual" and not sentence.asks else moods.plain_mood(sentence, predicate)
    if predicate.tense == ("겠",) and rule in ("statement", "question") and moods.is_intended(sentence, predicate):
        honoured = predicate.honoured or predicate.stem in tables.honorific_words()["honours"]
        if rule == "statement" and sentence.level == "formal" and not honoured:
            return "promise"
        if rule == "question" and honoured and level == "casual":
            return "offer"
    if rule == "question" and level == "polite" and sentence.level == "casual":
        return _softened_question(sentence, predicate) or rule
    if not predicate.stem and rule in ("promise", "offer", "command", "proposal"):
        return "="
    if rule in ("command", "proposal") and predicate.ending != "어" and sentence.level == "casual":
        return rule if predicate.tag[:2] not in ("VA", "VC") or predicate.stem == "있" else "="
    if predicate.ending == "죠" and level == "casual" and predicate.honoured and not predicate.tense:
        return moods.invitation(sentence, predicate) or rule
    return rule


def _set_ending(new: Predicate, ending: str, text: str) -> None:
    """Endings in the tables may begin with -시- or -겠-."""
    plain = {"세요": "시어요", "십시오": "시ㅂ시오"}.get(ending, ending)
    if plain[0] == "시":
        _swap_stem(new, text, "command")
        new.honoured, plain = new.stem not in tables.honorific_words()["honours"], plain[1:]
    if plain[0] == "겠":
        new.tense, plain = ("겠",), plain[1:]
    new.ending = plain


def finish(sentence: Sentence, old: Predicate, new: Predicate, level: Register) -> Predicate:
    """`new`, the sentence's last predicate with its honour settled, given the ending of the register."""
    rule = _rule(sentence, old, level)
    if rule == "=":
        return new
    new = _copy(new)
    if rule == "+요":
        new.ending += "요"
    elif rule == "-요":
        new.ending = new.ending[:-1] + ("지" if new.ending[-1] == "죠" else "")
    elif rule in tables.mood_endings():
        if rule in ("promise", "offer", "forecast"):
            new.tense = ()
        _set_ending(new, tables.mood_endings()[rule][level], sentence.text)
    else:
        new.ending = rule.removeprefix("는") if new.stem.endswith(_PRESENT_LIKE_VERBS) else rule
    if level == "formal" and sentence.level == "casual":
        _swap_stem(new, sentence.text, "formal")
    if level == "formal" and rule == "promise" and new.stem == "주" and not honour.names_receiver(sentence):
        new.stem = "드리"
    return new


def _conjugated(predicate: Predicate) -> str:
    word, tag, ending = predicate.stem, predicate.tag, predicate.ending
    if word.endswith(("뵈", "뵙")):  # two stems share one verb: 뵙겠습니다, but 봬요 and 뵐게요
        word = word[:-1] + ("뵙" if (*predicate.tense, ending)[0][0] in "겠습" and not predicate.honoured else "뵈")
    if predicate.honoured:
        word, tag = conjugate(word, tag, "시"), "EP"
    for tense in predicate.tense:
        word, tag = conjugate(word, tag, tense), "EP"
    if word[-1] == "시" and ending == "어요" and (predicate.honoured or word in tables.honorific_words()["honours"]):
        return word[:-1] + "세요"
    if word == "말" and ending == "어" and tag == "VX":
        return "마"
    return conjugate(word, tag, ending)


def _spell_copula(sentence: Sentence, old: Predicate, new: Predicate) -> Edit:
    text, start, word = sentence.text, old.start, _conjugated(new)
    noun = sentence.morphemes[old.first - 1] if old.first else None
    host = ""
    if noun and (noun.end > start or noun.form in ("것", "거", "뭐")) and is_syllable(text[noun.end - 1]):
        # The copula may have melted into the noun's last syllable: 겁니다, 뭡니까, 건가요.
        host = text[noun.end - 1] if noun.end <= start else with_coda(text[noun.end - 1], "")
        start = noun.end - 1
        modified = old.first > 1 and sentence.morphemes[old.first - 2].tag == "ETM"
        if host == "것" and modified and word[0] == "이" and sentence.level == "formal":
            host = "거"
        if word[0] == "입" and host in ("거", "뭐"):
            return Edit(start, old.end, "겁" + word[1:] if host == "거" else "무엇" + word)
        if word[0] in "인일" and host in ("거", "뭐"):
            return Edit(start, old.end, with_coda(host, coda(word[0])) + word[1:])
    before = text[max(0, start - 80) : start] + host
    if not is_syllable(before[-1:]) and sentence.level != "formal" and not old.honoured and word[0] == "이":
        # After digits or Latin letters the writer has shown how they are read.
        before = "것" if text[start] == "이" else "거"
    return Edit(start, old.end, host + particle_after(before.rstrip(), word))


def spell(sentence: Sentence, old: Predicate, new: Predicate) -> Edit:
    """The edit from one predicate to the other. What need not change keeps the writer's spelling: 되었, 두어."""
    text = sentence.text
    if (old.stem, old.honoured, old.tense) == (new.stem, new.honoured, new.tense):
        written = text[old.start : old.end]
        if coda(written[-1]) and not coda(old.ending[-1]) and is_syllable(old.ending[-1]):  # 좋아용, 알았엉
            written = with_coda(written, "")
        regular = old.tense or not (
            old.ending in ("어", "어요") and (old.honoured or old.stem[-1] == "시" or old.stem in ("말", "되"))
        )
        if regular and new.ending == old.ending + "요":
            return Edit(old.start, old.end, written + "요")
        if regular and new.ending == old.ending[:-1] and (old.tense or old.tag[:2] != "VC" or new.ending != "어"):
            return Edit(old.start, old.end, written[:-1])
        if old.tense and (not old.stem or coda(text[old.tense_end - 1]) in ("ㅆ", "ㅅ")):
            head = text[old.start : old.tense_end]
            return Edit(old.start, old.end, head + conjugate("었", "EP", new.ending)[1:])
    if new.tag == "VCP":
        return _spell_copula(sentence, old, new)
    word = _conjugated(new)
    if any(each.start < old.end for each in sentence.morphemes[old.last + 1 : old.last + 2]) and not coda(word[-1]):
        word = with_coda(word, coda(text[old.end - 1]))  # a particle shares the last syllable: 하시길, 하시진
    return Edit(old.start, old.end, word)


def request_edit(sentence: Sentence, old: Predicate, level: Register) -> Edit | None:
    """바랍니다 as a request has no twin of its own: 눌러 주시기 바랍니다 is 눌러 주세요, and 확인 바랍니다 확인 부탁해요."""
    if old.stem != "바라" or sentence.level != "formal" or old.tense or old.honoured or not old.first:
        return None
    before = sentence.morphemes[old.first - 1]
    if before.tag == "NNG":
        return Edit(old.start, old.end, "부탁해" if level == "casual" else "부탁드려요")
    asked = read_predicate(sentence.text, sentence.morphemes, old.first - 1) if before.form == "기" else None
    if (
        asked is None
        or asked.tag[:2] == "VC"
        or not (asked.honoured or asked.stem in tables.honorific_words()["honours"])
    ):
        return None
    asked.ending = "십시오"
    new = _copy(lower(sentence, asked)) if level == "casual" else asked
    new.ending = "어" if level == "casual" else "어요"
    return Edit(asked.start, old.end, _conjugated(new))
