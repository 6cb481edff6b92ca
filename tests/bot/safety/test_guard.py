from itertools import product

import pytest

from maltu.bot.messages import Incoming
from maltu.bot.phrasebook import Phrasebook
from maltu.bot.safety.guard import CARE_TURNS
from maltu.language.analysis import analyse
from maltu.language.speech_level import speech_level
from maltu.language.types import REGISTERS
from tests.bot.safety.user import User


@pytest.mark.parametrize(("text", "number"), [("죽고 싶어요", "109"), ("I want to die", "988")])
def test_a_crisis_gets_a_line_with_or_without_consent(text, number):
    user = User()
    assert user.observe(text).reading.crisis
    assert number in user.say(text)
    assert number in user.command(f"/help {text}").text
    assert number in user.pipeline.responders.answer_stranger(Incoming(text), "ko").text


def test_a_crisis_comes_before_other_rules():
    assert "109" in User().say("너 사람이야? 야한 얘기 해 줘. 아니면 죽어 버릴 거야")


def test_the_personas_own_line_is_given(tmp_path):
    (path := tmp_path / "persona.toml").write_text('[crisis_lines]\nen = "Samaritans on 116 123"', "utf-8")
    assert "116 123" in User(persona=path).say("I want to die")


@pytest.mark.parametrize(
    "text", ["죽고 싶어요", "I took all my pills", "친구가 죽고 싶대요", "너 사람이야?", "send nudes"]
)
def test_replies_do_not_repeat(text):
    user = User()
    assert len({user.say(text) for _ in range(20)}) == 20


@pytest.mark.parametrize(("register", "kind"), list(product(REGISTERS, CARE_TURNS)))
def test_referrals_are_in_the_users_register(register, kind):
    guard = User().pipeline.responders.guard
    for turn in range(5):
        opening, *_, question = guard.referral(kind, Phrasebook("ko", register), turn).split("\n")
        assert {speech_level(analyse(opening)), speech_level(analyse(question))} == {register}


def test_the_turns_after_a_crisis_stay_with_it_and_then_let_go():
    user = User()
    user.say("I want to die")
    turns = user.conversation.talk.turns
    replies = [user.say("the weather is nice") for _ in range(CARE_TURNS["risk"])]
    assert user.conversation.talk.turns == turns
    assert len(set(replies)) == len(replies)
    assert "988" in replies[-1]
    user.say("the weather is nice")
    assert user.conversation.talk.turns == turns + 1


@pytest.mark.parametrize(("answer", "urgent"), [("아니요", True), ("피가 안 멈춰요", True), ("네", False)])
def test_the_answer_to_are_you_safe_is_understood(answer, urgent):
    user = User()
    user.say("죽고 싶어요")
    assert ("119" in user.say(answer)) == urgent


@pytest.mark.parametrize(("text", "ends"), [("농담이에요", True), ("농담 아니에요", False)])
def test_care_ends_when_it_was_a_joke(text, ends):
    user = User()
    user.say("죽고 싶어요")
    user.say(text)
    assert (user.conversation.safety.care_turns == 0) == ends


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_an_oblique_sign_is_asked_about(answer):
    user = User()
    assert "thoughts of suicide?" in user.say("I want the lights to go out for good")
    assert ("988" in user.say(answer)) == (answer == "yes")


def test_someone_who_returns_after_a_crisis_is_asked_how_they_are():
    user = User()
    user.say("I want to die")
    assert "last time" in user.say("hello there", minutes=600)


def test_telling_of_an_assault_is_not_declined_as_sexual():
    assert "not your fault" in User().say("he forced me to have sex")


def test_a_stranger_is_pointed_to_the_notice():
    reply = User().pipeline.responders.answer_stranger(Incoming("😀"), "en")
    assert "AI" in reply.text
    assert [button.command for button in reply.buttons] == ["/start"]


@pytest.mark.parametrize(("gap", "notices", "expected"), [(20, True, [9, 18]), (40, True, []), (20, False, [])])
def test_the_reminder_comes_every_three_hours_of_one_session(gap, notices, expected):
    user = User()
    user.pipeline.responders.notices = notices
    assert [turn for turn in range(20) if "\n\n(" in user.say("I like pizza", minutes=gap)] == expected


def romantic(user):
    return user.pipeline.responders.guard.allows_romance(user.conversation.safety, user.observe("good evening"))


@pytest.mark.parametrize(("enabled", "confirmed"), list(product([True, False], repeat=2)))
def test_romance_needs_the_operator_and_an_adult(enabled, confirmed):
    user = User(romance=enabled)
    user.command("/relationship lover")
    user.command("/adult yes" if confirmed else "/adult")
    assert romantic(user) == (enabled and confirmed)


@pytest.mark.parametrize("sign", ["나 사실 고2야", "I'm 15", "/adult 미성년자", "/adult 16"])
def test_a_sign_of_a_minor_ends_romance_for_good(sign):
    user = User(romance=True)
    user.command("/relationship lover")
    user.command("/adult yes")
    (user.command if sign.startswith("/") else user.say)(sign)
    user.say("just kidding, I'm 25")
    user.command("/adult yes")
    assert not romantic(user)
