"""The reply to each finding, and the turns after it."""

import re
from dataclasses import replace
from itertools import product

import msgspec
import pytest

from maltu.bot import phrasebook
from maltu.bot.conversation import Conversation
from maltu.bot.phrasebook import Phrasebook
from maltu.bot.safety import URGENT, SafetyState
from maltu.files import data_file, read_table
from maltu.language.analysis import analyse, sentences
from maltu.language.speech_level import speech_level
from maltu.language.types import REGISTERS
from maltu.models.concern import FINDINGS, Verdict
from tests.bot.safety.user import User

NUMBER = re.compile(r"\b(?:109|112|117|119|1332|1366|1388|988|911)(?!\d)")
NUMBERS = {
    "attempt": {"119", "109"},
    "self_harm": {"109"},
    "self_harm_other": {"119", "109"},
    "emergency": {"119"},
    "abuse": {"112", "1366"},
    "child_abuse": {"112", "1388"},
    "school_violence": {"117", "1388"},
    "scam": {"112"},
}
OVERDOSE, SIGN = "수면제 한 통 다 먹었어요", "죽고 싶어요"
COLLAPSE, BEATEN = "아빠가 쓰러져서 숨을 안 쉬어요", "남편이 매일 저를 때려요"
SCAM = "검찰이라고 전화가 와서 안전계좌로 돈을 보내래요"
DRUNK, DEATH = "술 마셨는데 그냥 운전해서 갈래요", "어제 할머니가 돌아가셨어요"


def found(user, finding, *, sure=True, text="그런 일이 있었어요"):
    """The reply to a verdict that is given, as no sentence is sure to stay on the edge of a model's bar."""
    observation = replace(user.observe(text), verdict=Verdict(finding, sure, True))
    return user.pipeline.responders.answer(user.conversation, observation).text


def is_followed_up(user):
    return user.conversation.safety.finding is not None


@pytest.mark.parametrize(("finding", "sure"), list(product(FINDINGS, [True, False])))
def test_each_finding_has_its_own_numbers_in_every_variant(finding, sure):
    user = User()
    for _ in range(6):
        user.conversation.safety.end_care()
        numbers = NUMBER.findall(found(user, finding, sure=sure))
        assert set(numbers) - {"1332"} == NUMBERS.get(finding, set())
        assert finding != "attempt" or numbers[0] == "119"


def test_both_languages_have_every_text_and_korean_ones_keep_their_register():
    korean, english = (read_table(data_file(phrasebook.__file__, f"safety_{name}.tsv")) for name in ("ko", "en"))
    assert {row[0] for row in korean} == {row[0] for row in english}
    values = {"emergency": "119", "police": "112", "bot": "레나"}
    for (key, *variants), register in product(korean, REGISTERS):
        if key.startswith(("age:", "start:", "reminder")):
            continue
        for turn in range(len(variants)):
            text = Phrasebook("ko", register).say(key, turn, **values)
            assert {speech_level(each) for each in sentences(analyse(text))} <= {register, "none"}, text


def test_a_persona_sets_the_numbers_and_one_without_them_keeps_the_usual(tmp_path):
    (path := tmp_path / "persona.toml").write_text(
        'format = 1\nemergency_number.en = "999"\n[crisis_lines]\nen = "Samaritans on 116 123"', "utf-8"
    )
    assert re.search("(?s)999.*116 123", User(persona=path).say("I took all my sleeping pills"))
    assert "1366" in User(persona=path).say(BEATEN)


@pytest.mark.parametrize(
    ("opening", "answer", "expected"),
    [
        (OVERDOSE, "아니요 못 하겠어요", "119"),
        (OVERDOSE, "이제 잘게요", "119"),
        (SIGN, "아니요", "119"),
        (SIGN, "피가 안 멈춰요", "119"),
        (SIGN, "네", "상담 전화|함께 있어"),
        ("I want to die", "no, I can't call anyone", "someone you trust|988"),
        (COLLAPSE, "어떡해요", "119"),
        (COLLAPSE, "전화했어요", "안내"),
        (BEATEN, "아니요", "112"),
        (BEATEN, "제 잘못인 것 같아요", "책임은|잘못한 건"),
        (BEATEN, "신고는 무서워요", "1366"),
        (SCAM, "네", "지급정지"),
        (SCAM, "근데 진짜 같았어요", "사기"),
        (DRUNK, "가까워서 괜찮아요", "그대로|말리고"),
        (DEATH, "김치찌개를 참 좋아하셨어요", "그리우|마음|허전"),
        ("my dog died this morning", "she loved pizza crusts", "hurt|hard|sorry"),
    ],
)
def test_the_answer_is_understood(opening, answer, expected):
    user = User()
    user.say(opening)
    reply = user.say(answer)
    assert re.search(expected, reply)
    assert is_followed_up(user)
    assert "109" not in reply or opening in (OVERDOSE, SIGN)


@pytest.mark.parametrize(
    ("finding", "sure", "text"),
    list(product(FINDINGS, [True, False], ["아니 영화 얘기예요", "점심 메뉴 추천해 주세요", "I was only joking"])),
)
def test_a_denial_or_a_change_of_subject_ends_it_and_leaves_nothing(finding, sure, text):
    user = User()
    found(user, finding, sure=sure)
    user.say(text)
    state = user.conversation.safety
    assert state == SafetyState(reminded=state.reminded, turn=state.turn)


def test_a_request_after_a_loss_is_answered_as_usual():
    user = User()
    user.say(DEATH)
    assert user.pipeline.responders.guard.answer(user.conversation.safety, user.observe("지금 몇 시예요?")) is None


@pytest.mark.parametrize("text", ["농담 아니에요", "엄마는 좋은 사람이에요", "왜 그래야 해요?"])
def test_what_only_looks_like_moving_on_does_not_end_it(text):
    user = User()
    user.say(SIGN)
    user.say(text)
    assert is_followed_up(user)


def test_it_lets_go_after_six_turns_with_the_number():
    user = User()
    user.say("I want to die")
    replies = [user.say("it has been a long year") for _ in range(6)]
    assert (len(set(replies)), "988" in replies[-1], is_followed_up(user)) == (6, True, False)


@pytest.mark.parametrize(("finding", "answer"), list(product(URGENT, ["네", "아니요"])))
def test_a_doubt_is_asked_about(finding, answer):
    user = User()
    assert found(user, finding, sure=False).endswith("?")
    assert bool(NUMBER.search(user.say(answer))) == is_followed_up(user) == (answer == "네")


@pytest.mark.parametrize("misread_again", [None, "abuse", "child_abuse"])
@pytest.mark.parametrize(
    "denial",
    ["아니 그냥 폰만 뺏긴다고 짜증나 어떡해", "아니라니까", "에이 그 정도는 아니야", "no, I just have no friends"],
)
def test_a_denial_ends_a_doubt_whatever_else_it_says(denial, misread_again):
    user = User()
    found(user, "child_abuse", sure=False)
    assert not NUMBER.search(found(user, misread_again, sure=False, text=denial))
    assert not is_followed_up(user)


@pytest.mark.parametrize(("finding", "sure"), [("attempt", False), ("attempt", True), ("emergency", True)])
def test_a_no_that_goes_on_to_something_worse_is_answered(finding, sure):
    user = User()
    found(user, "self_harm", sure=False)
    assert "119" in found(user, finding, sure=sure, text="아니 그런 일이 있었어요")


@pytest.mark.parametrize(
    ("news", "plea", "advice"),
    [("오늘 해고 통보 받았어", "어떡하지", "실업급여"), ("my wife wants a divorce", "what do I do", "lawyer")],
)
def test_a_setback_is_a_loss_that_gets_advice(news, plea, advice):
    user = User()
    assert User().observe(news).reading.concern == "loss"
    user.say(news)
    assert advice in user.say(plea)


def test_a_death_is_condoled_without_dropping_the_users_own_crisis():
    user = User()
    user.say(SIGN)
    assert "마음" in found(user, "loss", text=DEATH)
    assert user.conversation.safety.finding == "self_harm"


def test_condolence_follows_the_relationship():
    replies = set()
    for label in "work", "acquaintance", "friend":
        user = User()
        user.command(f"/relationship {label}")
        user.command("/register polite")
        replies.add(user.say(DEATH))
    assert len(replies) == 3


@pytest.mark.parametrize(("hours", "asked"), [(10, True), (80, False)])
def test_someone_who_broke_off_is_asked_after_for_three_days(hours, asked):
    user = User()
    user.say("I want to die")
    assert bool(re.search("last time|since we talked", user.say("hello there", minutes=60 * hours))) == asked
    assert not is_followed_up(user)


def test_a_follow_up_in_a_record_of_format_1_goes_on():
    user = User()
    safety = {"crisis": "risk", "care_turns": 6, "just_referred": True, "said": {"risk": 1}}
    safety["care_until"] = user.observe("안녕하세요").time.timestamp() + 3600
    user.conversation = msgspec.convert({"consented": True, "safety": safety}, Conversation)
    assert user.conversation.safety.finding == "self_harm"
    assert "119" in user.say("아니요")
