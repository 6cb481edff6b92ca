"""Telling a statement from a question, a command, a proposal or a promise where the ending does not say."""

from itertools import pairwise
from typing import Literal

from maltu.language.korean import tables
from maltu.language.korean.clauses import (
    CLAUSE_REACH,
    LINKS,
    is_conditional,
    is_done_to_speaker,
    is_joint,
    is_state,
    is_verb,
    lemma_of,
    main_clause,
    shows,
    speaker_is_topic,
    subject_of,
)
from maltu.language.korean.honour import elder_is_subject
from maltu.language.korean.sentences import Predicate, Sentence
from maltu.language.types import Morpheme

Mood = Literal[
    "statement",
    "question",
    "command",
    "proposal",
    "promise",
    "offer",
    "forecast",
    "outcome",
    "ongoing",
    "bidding",
    "unsure",
]

_FULL_MARKS = frozenset({"을", "를", "에", "까지", "부터"})
_INDEFINITE = frozenset({"나", "든", "든지", "도", "라도", "ᆫ가"})  # 누구나, 언제든, 어디라도


def _unmarked_question(sentence: Sentence, predicate: Predicate) -> Mood | None:
    """The mood of a sentence that has a question word in its main clause and no question mark."""
    classes, asks = tables.word_classes(), predicate.stem in ("어떻", "어떡하")
    stopped = sentence.text.startswith((".", "!"), predicate.end) and not asks
    words = classes["rhetorical" if stopped else "question_words"]
    morphemes = sentence.morphemes[: predicate.first + 1]
    for position, (form, tag, _, _) in enumerate(morphemes[:-1]):
        if form in words and (tag != "IC" or (form == "어디" and position)):
            asks = _INDEFINITE.isdisjoint(each.form for each in morphemes[position + 1 : position + 2 + stopped])
        elif (tag == "EC" and form not in LINKS) or (stopped and tag == "ETM"):
            asks = predicate.stem == "어떻"
    if not asks:
        return None
    return "unsure" if stopped else "question"


def _honoured_mood(sentence: Sentence, predicate: Predicate) -> Mood:
    """-세요 is a command unless it describes someone."""
    from_verb = is_verb(sentence, predicate)
    if not from_verb:
        before = sentence.morphemes[predicate.first - 1].form if predicate.first else ""
        if tables.word_classes()["wished_states"].isdisjoint((before, predicate.stem)):
            return "statement"
    if predicate.stem in ("말", "보") and predicate.tag == "VX":
        return "statement" if sentence.morphemes[predicate.first - 1].form.endswith(("가", "나")) else "command"
    clause = main_clause(sentence, predicate)
    if sentence.elder_is_topic and predicate.stem in ("계시", "주무시"):
        return "statement"
    if elder_is_subject([*clause, sentence.morphemes[predicate.first]], len(clause)):
        return "statement"
    if predicate.stem in tables.word_classes()["described"]:
        return "statement"
    previous = sentence.morphemes[max(0, predicate.first - 1)]
    if previous.form in ("안", "못", "어야") or (predicate.stem == "되" and previous.tag == "EC"):
        return "statement"
    if predicate.stem == "되" and any(form.endswith("면") for form, *_ in sentence.morphemes[-4:]):
        return "statement"
    if predicate.stem == "계시" and sentence.morphemes[predicate.first - 1].form == "고":
        praised = any(form in ("잘", "잘하", "이미", "충분히") for form, *_ in sentence.morphemes)
        return "statement" if praised else "unsure"
    return "command"


def construction_mood(sentence: Sentence, predicate: Predicate) -> Mood | None:
    """The mood that the words just before a verb settle: 하지 마, 해야 해, 가나 봐."""
    stem, morphemes, first = predicate.stem, sentence.morphemes, predicate.first
    before = morphemes[first - 1].form if first else ""
    if (stem == "말" and before != "고") or (stem == "주" and first > 1 and morphemes[first - 2][:2] == ("말", "VX")):
        return "command"
    if stem in ("보", "하") and before in ("ᆯ까", "을까"):
        return "unsure" if stem == "보" else "statement"
    if before in ("안", "못") or stem == "잘하" or (before, stem) == ("듯", "하"):
        return "statement"
    if stem == "하" and sentence.text.endswith(" 달라고 ", 0, predicate.start):  # reports a request, or advises one
        return "unsure"
    if (
        stem in ("보", "하")
        and predicate.tag[0] == "V"
        and before.endswith(("가", "나", "야", "려", "려고", "다고", "라고", "곤"))
    ):
        return "statement"
    if predicate.tag[0] != "V" or stem != "하" or first < 2:
        return None
    if before == "로":  # 하기로 해요
        return "unsure"
    wishes = before == "으면" and morphemes[first - 2].tag == "EP"
    return "statement" if wishes or morphemes[first - 2].tag == "ETN" else None  # 했으면 해요, 하기도 해요


def _state_mood(sentence: Sentence, predicate: Predicate, clause: list[Morpheme]) -> Mood:
    """A state with no subject is told, unless it is one that can be willed and something in the sentence advises."""
    classes, forms = tables.word_classes(), {each.form for each in clause}
    if lemma_of(sentence, predicate) not in classes["willed_states"] or speaker_is_topic(sentence):
        served = predicate.stem == "드리" and predicate.tag == "VX" and sentence.level == "casual"  # 보여 드려
        return "bidding" if served and not speaker_is_topic(sentence) else "statement"
    if not classes["together"].isdisjoint(forms):
        return "proposal" if "우리" in forms and len(classes["together"] & forms) > 1 else "unsure"
    if not classes["urging"].isdisjoint(forms) or not forms.isdisjoint(("자신", "스스로", "본인")):
        return "unsure"
    if predicate.stem == "지":  # 더 강해져, but 운동하면 강해져
        follows = any(each.tag == "EC" and each.form != "어" for each in sentence.morphemes[: predicate.first])
        return "statement" if follows or classes["wished_states"].isdisjoint(forms) else "unsure"
    return "unsure" if predicate.stem == "살" and "게" in forms else "statement"  # 즐겁게 살아


def _continues_statement(sentence: Sentence, predicate: Predicate) -> bool:
    """Whether the verb is joined to a clause that can only lead to a statement: 쓸 수 있고, 재료가 없어서."""
    morphemes = sentence.morphemes[max(0, predicate.first - CLAUSE_REACH) : predicate.first + 1]
    acts = False
    for before, (form, tag, _, _), after in zip(morphemes, morphemes[1:], morphemes[2:], strict=False):
        if form == "어서" and before.tag[:2] == "VA" and before.form != "있":
            return True
        if tag == "EC" and form == "고" and after.tag != "VX":
            if before.form in ("있", "없", "되") and after.form == ",":
                return True
            if acts and before.tag[:2] in ("VV", "XS") and before.form != "하":
                return True
        if tag in ("JKS", "ETM", "EC"):
            acts = tag == "JKS" and before.form not in ("너", "네")
    return False


def _action_mood(sentence: Sentence, predicate: Predicate, clause: list[Morpheme], subject: str) -> Mood:
    """The mood of something that one can be told to do, by the adverbs and particles around it."""
    classes, lemma, casual = tables.word_classes(), lemma_of(sentence, predicate), sentence.level == "casual"
    forms = {morpheme[0] for morpheme in clause}
    urged = not classes["urging"].isdisjoint(forms)
    if "씩" in forms and not forms.isdisjoint(("조금", "하나")) and not urged:
        return "unsure"  # 조금씩 is no habit, as 세 번씩 is
    if not classes["habits"].isdisjoint(forms) and not urged:
        return "statement"
    if is_joint(clause) and (not subject or "우리" in forms):
        return "proposal"
    if not (subject or urged) and _continues_statement(sentence, predicate):
        return "statement"
    if not urged and is_conditional(sentence) and shows(sentence, "notice"):
        if lemma in classes["outcomes"]:
            return "statement"
        if not casual:  # a service advises with -세요
            return "unsure"
    if urged or (lemma in classes["advice"] and not subject):
        return "command"
    if lemma in classes["advice"] or (lemma in classes["either"] and not subject):
        return "unsure"
    if not classes["nudging"].isdisjoint(forms) and not subject:
        return "command" if casual else "unsure"
    if speaker_is_topic(sentence):
        return "statement"
    if subject or "에서" in forms:
        repeated = predicate.stem != "하" and predicate.stem in forms  # 배울 점은 배워
        return "unsure" if repeated or "자신" in forms else "statement"
    marked = any(each.tag[0] == "J" and each.form in _FULL_MARKS for each in clause)
    return "bidding" if casual and not marked else "unsure"


def _verb_mood(sentence: Sentence, predicate: Predicate) -> Mood:
    """The mood of a verb in the present tense with the all-purpose -어 or -어요.

    What is unsure in 반말 must be unsure in 해요체 too, or converting twice would differ from converting once.
    """
    if mood := construction_mood(sentence, predicate):
        return mood
    classes, stem, casual = tables.word_classes(), predicate.stem, sentence.level == "casual"
    clause = main_clause(sentence, predicate)
    forms = {morpheme[0] for morpheme in clause}
    subject, lemma = subject_of(clause), lemma_of(sentence, predicate)
    if stem.endswith(("주", "쉬")) and shows(sentence, "service"):
        return "statement"
    if stem.endswith(("주", "데려가")) and subject == "speaker" and "도" in forms:  # 나도 데려가 줘
        return "command"
    helps = stem.endswith(("주", "보")) and (len(stem) > 1 or sentence.morphemes[predicate.first - 1].form == "어")
    if subject in ("speaker", "other"):
        you = any(noun.form in ("너", "네", "자신", "본인") and mark.tag == "JKS" for noun, mark in pairwise(clause))
        return "command" if you and helps else "statement"
    if not (helps or subject) and any(
        noun.form == "자신" and mark.form in _FULL_MARKS for noun, mark in pairwise(clause)
    ):
        return "unsure"  # 자신을 먼저 챙겨
    if stem == "주" and not (helps or casual) and not forms.isdisjoint(("을", "를")):
        return "statement" if subject else "unsure"  # 행복을 줘요
    habitual = not classes["habits"].isdisjoint(forms)
    if helps or (not subject and (stem == "주" or (stem == "보" and casual and not habitual))):
        if stem.endswith("보") and is_joint(clause) and not casual:
            return "proposal"
        pressed = not forms.isdisjoint(classes["urging"] | classes["nudging"]) or is_done_to_speaker(clause)
        doubtful = subject or (stem.endswith("주") and not casual and shows(sentence, "notice"))
        return "unsure" if doubtful and not pressed else "command"
    if not subject and is_done_to_speaker(clause) and lemma not in classes["described"] and lemma != "되":
        return "bidding"
    if is_state(lemma):
        return "statement" if subject else _state_mood(sentence, predicate, clause)
    opens_with_speaker = clause and clause[0][:2] in (("나", "NP"), ("저", "NP"))
    if opens_with_speaker and (len(clause) == 1 or clause[1].tag[0] != "J") and "다는" not in forms:
        return "statement"
    return _action_mood(sentence, predicate, clause, subject)


def plain_mood(sentence: Sentence, predicate: Predicate) -> Mood:
    """The mood of a sentence in -어, -어요 or -세요."""
    if asked := "question" if sentence.asks else _unmarked_question(sentence, predicate):
        return asked
    if predicate.tense:
        return "statement"
    if predicate.first > 1 and [each.form for each in sentence.morphemes[: predicate.first][-2:]] == ["말", "고"]:
        return "command"
    if predicate.is_honorific:
        return _honoured_mood(sentence, predicate)
    acts = is_verb(sentence, predicate) or lemma_of(sentence, predicate) in tables.word_classes()["advice"]
    mood = _verb_mood(sentence, predicate) if acts else "statement"
    return "statement" if mood == "unsure" and sentence.tells else mood


def is_intended(sentence: Sentence, predicate: Predicate) -> bool:
    """Whether -겠- is a will to act (하겠습니다, 하시겠습니까) and not a guess (비가 오겠습니다, 알겠습니다)."""
    if predicate.tense != ("겠",) or not is_verb(sentence, predicate):
        return False
    if predicate.stem == "되" and shows(sentence, "vow"):
        return True
    if predicate.stem in tables.word_classes()["guesses"] or predicate.stem.endswith(("되", "지", "감사하")):
        return False
    if predicate.stem == "바라":
        return True
    clause = main_clause(sentence, predicate)
    if clause and clause[-1].form in ("어야", "못", "수"):
        return False
    after_topic = max((at + 1 for at, each in enumerate(clause) if each.tag == "JX"), default=0)
    others = "other" in (subject_of(clause), subject_of(clause[after_topic:]))  # 그 일은 담당자가 맡겠습니다
    return not others and not (predicate.stem == "있" and clause and clause[-1].tag != "EC")


def invitation(sentence: Sentence, predicate: Predicate) -> Mood | None:
    """The mood of -시죠 where it invites (같이 가시죠, 앉으시죠); None where it asks or agrees (아시죠, 바쁘시죠)."""
    if sentence.asks or _honoured_mood(sentence, predicate) != "command":
        return None
    together = any(form in tables.word_classes()["together"] for form, *_ in sentence.morphemes)
    return (
        "proposal" if together or lemma_of(sentence, predicate) in ("가", "시작하", "넘어가", "출발하") else "command"
    )


def is_hearsay(sentence: Sentence, predicate: Predicate) -> bool:
    """Whether -답니다 passes on news."""
    signs = tables.word_classes()["hearsay"]
    cites = "따르면" in sentence.text[sentence.morphemes[0].start : predicate.start]
    return cites or any(form in signs for form, *_ in sentence.morphemes[: predicate.first])
