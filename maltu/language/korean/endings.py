"""Choosing the ending that a sentence takes in a register."""

from dataclasses import replace

from maltu.language.korean import honour, moods, tables
from maltu.language.korean.clauses import is_done_to_speaker, is_verb, shows, subject_of
from maltu.language.korean.notices import stated_mood
from maltu.language.korean.sentences import STOP, Predicate, Sentence, read_predicate
from maltu.language.korean.spelling import conjugated
from maltu.language.types import Edit, Register

_UNLISTED_POLITE: dict[Register, str] = {"casual": "-요", "polite": "=", "formal": "="}
_HONOURED_ENDINGS = {"세요": "시어요", "십시오": "시ㅂ시오"}
_QUICK_QUESTION = 2  # words


def _asking_ending(sentence: Sentence, predicate: Predicate) -> str:
    """-나 or -ㄴ가, which ask even without a question mark."""
    as_verb = predicate.tense or predicate.stem.endswith(("있", "없", "않")) or is_verb(sentence, predicate)
    return "나" if as_verb else "ㄴ가"


def _question(sentence: Sentence, predicate: Predicate, level: Register) -> str:
    if predicate.tense == ("겠",):
        offers = level == "casual" and predicate.is_honorific and moods.is_intended(sentence, predicate)
        return "offer" if offers else "question"
    if level == "formal":
        return "question"
    if sentence.text.startswith(".", predicate.end) and predicate.stem not in ("어떻", "어떡하"):
        # Before a full stop only the ending asks: 잊었나요.
        asking = "나" if predicate.ending == "나요" else _asking_ending(sentence, predicate)
        return asking if level == "casual" else asking + "요"
    if level == "casual" or sentence.level != "casual" or not sentence.asks:
        return "question"
    # A quick question just takes 요 (뭐 해요?); people ask a longer one with -나요, or -ㄴ가요 after the copula.
    quick = sentence.text.count(" ", sentence.morphemes[0].end, predicate.end) < _QUICK_QUESTION
    asking, quick = _asking_ending(sentence, predicate), quick or predicate.stem == "그러"
    return "question" if quick or (asking == "ㄴ가" and predicate.tag[:2] != "VC") else asking + "요"


def _statement(sentence: Sentence, predicate: Predicate, level: Register) -> str:
    if (
        predicate.tense == ("겠",)
        and predicate.ending in ("네", "네요")
        and predicate.tag[:3] not in ("VA", "VA-", "XSA")
    ):
        return "네요"  # 후회하겠네요 guesses, and 후회하겠습니다 would promise
    if level == "casual" and not predicate.tense:
        return stated_mood(sentence, predicate)
    if predicate.tense != ("겠",) or sentence.level != "formal" or predicate.is_honorific:
        return "statement"
    if moods.is_intended(sentence, predicate):
        meets = predicate.stem == "뵙" and not sentence.text.endswith(("찾아", "찾아 "), 0, predicate.start)
        return "proposal" if meets and level == "casual" else "promise"
    return "forecast" if predicate.stem.endswith("드리") else "statement"  # 담당자가 연락드리겠습니다


def _listed_rule(sentence: Sentence, predicate: Predicate, level: Register) -> str:
    """The entry of endings.tsv for this sentence: a mood, an ending, or what to do with 요."""
    row = tables.endings().get(predicate.ending)
    rule = tables.choose((row.becomes if row else _UNLISTED_POLITE)[level], asks=sentence.asks)
    if rule == "plain":
        return "statement" if level == "casual" and not sentence.asks else moods.plain_mood(sentence, predicate)
    if rule.startswith("hearsay:"):
        return rule.removeprefix("hearsay:") if moods.is_hearsay(sentence, predicate) else "statement"
    if rule in ("command", "proposal") and sentence.level == "casual" and predicate.tag[:2] in ("VA", "VC"):
        return rule if predicate.stem == "있" else "="  # 아이 좋아라 commands nothing
    return rule


def _rule(sentence: Sentence, predicate: Predicate, level: Register) -> str:
    rule = _listed_rule(sentence, predicate, level)
    if not predicate.stem and not predicate.tense and rule in tables.mood_endings():
        return "-요" if level == "casual" else "="  # nothing is known to conjugate
    if rule == "statement":
        return _statement(sentence, predicate, level)
    if rule == "question":
        return _question(sentence, predicate, level)
    if rule == "지만요" and not STOP.match(sentence.text, predicate.end):
        return "지만"
    if rule in ("promise", "offer") and not predicate.stem:
        return "="
    if rule == "promise" and level == "formal" and predicate.stem == "바라":
        return "statement"
    if predicate.ending == "죠" and level == "casual" and predicate.honoured and not predicate.tense:
        return moods.invitation(sentence, predicate) or rule
    return rule


def _set_mood(predicate: Predicate, mood: str, level: Register, text: str) -> None:
    """The endings of moods.tsv may begin with -시- or -겠-."""
    ending = tables.mood_endings()[mood][level]
    ending = _HONOURED_ENDINGS.get(ending, ending)
    if mood in ("promise", "offer", "forecast", "proposal"):
        predicate.tense = ()
    if ending[0] == "시":
        honour.swap_stem(predicate, text, "command")
        built_in = predicate.stem[-1] == "시" and predicate.stem in tables.honorific_words()["honours"]  # 드시다
        predicate.honoured, ending = not built_in, ending[1:]
    if ending[0] == "겠":
        predicate.tense, ending = ("겠",), ending[1:]
    predicate.ending = ending


def _offers_service(sentence: Sentence, predicate: Predicate) -> bool:
    """Whether 줄까 offers, and does not wonder what someone else will do."""
    subject = subject_of(sentence.morphemes)
    if subject == "other" or is_done_to_speaker(sentence.morphemes):
        return False
    alone = not subject and all(each.tag != "JKS" for each in sentence.morphemes)
    helps = alone and sentence.text.endswith(("도와줄까", "도와 줄까"), 0, predicate.end)
    return subject == "speaker" or helps or shows(sentence, "notice")


def in_register(sentence: Sentence, old: Predicate, level: Register) -> Predicate:
    """The sentence's last predicate as the register wants it."""
    new = honour.lowered(sentence, old) if level == "casual" else replace(old)
    rule = _rule(sentence, old, level)
    if rule == "=":
        return new
    if rule == "+요":
        new.ending += "요"
    elif rule == "-요":
        new.ending = new.ending[:-1] + ("지" if new.ending[-1] == "죠" else "")
    elif rule in tables.mood_endings():
        _set_mood(new, rule, level, sentence.text)
    else:
        new.ending = rule.removeprefix("는") if new.stem.endswith(("있", "없")) else rule
    if level == "formal":
        honour.swap_stem(new, sentence.text, "formal")
    offers = old.ending == "ㄹ까" and level != "casual" and _offers_service(sentence, old)
    serves = (offers or (level == "formal" and rule == "promise")) and new.stem in ("주", "도와주")
    if serves and not honour.names_receiver(sentence):
        new.stem = new.stem[:-1] + "드리"
    return new


def request_edit(sentence: Sentence, old: Predicate, level: Register) -> Edit | None:
    """바랍니다 as a request has no twin of its own: 눌러 주시기 바랍니다 is 눌러 주세요."""
    if old.stem != "바라" or sentence.level != "formal" or old.tense or old.honoured or not old.first:
        return None
    before = sentence.morphemes[old.first - 1]
    if before.tag == "NNG" and old.first > 1 and sentence.morphemes[old.first - 2].tag == "JKO":  # 약관을 참조 바랍니다
        return Edit(before.end, old.end, "해 줘" if level == "casual" else "해 주세요")
    if before.tag == "NNG" or sentence.text.endswith("참고 ", 0, old.start):
        return Edit(old.start, old.end, "부탁해" if level == "casual" else "부탁드려요")
    asked = read_predicate(sentence.morphemes, old.first - 1) if before.form == "기" else None
    if asked is None or asked.tag[:2] == "VC" or not (asked.is_honorific or shows(sentence, "instruction")):
        return None
    asked.ending, asked.honoured = "ㅂ시오", asked.honoured or not asked.is_honorific
    new = honour.lowered(sentence, asked) if level == "casual" else asked
    new.ending = tables.mood_endings()["statement"][level]
    return Edit(asked.start, old.end, conjugated(new))
