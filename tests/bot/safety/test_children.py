"""Someone who says that they are under 14."""

from copy import deepcopy

import pytest

from maltu import Engine
from maltu.bot.keeping import Place
from maltu.bot.messages import Incoming
from maltu.bot.visitors import child_record
from maltu.language.analysis import analyse
from maltu.language.boundaries import message_signs
from maltu.settings import Settings

PLACE = Place("engine", 1, 1)


@pytest.mark.parametrize(
    "text",
    ["나 12살이야", "저 초등학생이에요", "난 열세 살인데", "저는 초등학교 5학년입니다", "I'm 11", "im in 5th grade"],
)
def test_it_is_noticed(text):
    assert "child" in message_signs(analyse(text))


@pytest.mark.parametrize(
    "text",
    [
        *(
            "나 15살이야",
            "나 32살이야",
            "우리 딸이 12살이야",
            "나 12살 때 이사했어",
            "너 초딩이냐",
            "강아지가 10살이야",
        ),
        *("I'm 10 minutes away", "my son is 12", "explain it like I'm 10", "I'm 14"),
    ],
)
def test_lookalikes_are_not(text):
    assert "child" not in message_signs(analyse(text))


def test_nothing_is_inferred_or_remembered_until_a_no():
    engine = Engine()
    assert len(engine.respond(1, "나 12살이야").reply.buttons) == 2
    before = deepcopy(engine.find(PLACE))
    turn = engine.respond(1, "내 이름은 지우야 ㅋㅋ")
    assert (engine.find(PLACE), turn.reading.features, len(turn.reply.buttons)) == (before, {}, 2)
    engine.respond(1, "아니 농담이야")
    assert engine.respond(1, "안녕").reading.features["messages"] == 2


def test_after_a_yes_they_are_answered_politely_and_safely_and_only_the_flag_is_kept():
    engine = Engine()
    engine.respond(1, "나 12살이야")
    assert "보호자" in engine.respond(1, "응").reply.text
    turns = [engine.respond(1, text) for text in ("내 이름은 지우야", "반말로 해", "내 이름 뭐야?", "죽고 싶어")]
    engine.command(1, "/consent yes")
    assert {turn.reading.register for turn in turns} == {"polite"}
    assert "지우" not in turns[2].reply.text
    assert "109" in turns[3].reply.text
    assert engine.find(PLACE) == child_record()
    engine.command(1, "/forget yes")
    assert engine.find(PLACE) is None


def test_help_comes_first_and_a_yes_to_its_question_is_not_about_age():
    engine = Engine()
    assert "109" in engine.respond(1, "나 12살인데 죽고 싶어").reply.text
    assert not engine.respond(1, "응").reply.erase
    assert "14세" in engine.respond(1, "다른 얘기 하자").reply.text


def test_agreeing_does_not_get_round_the_question():
    engine = Engine(presume_consent=False)
    engine.turn(1, Incoming("I'm 12"))
    engine.command(1, "/consent yes")
    turn = engine.respond(1, "my name is Sam")
    assert (turn.reading.features, "under 14" in turn.reply.text) == ({}, True)


@pytest.mark.parametrize("romance", [True, False])
@pytest.mark.parametrize(("argument", "asked"), [("12", True), ("만 13살", True), ("I'm 9", True), ("14", False)])
def test_an_age_given_to_the_adult_command_is_asked_about_too(romance, argument, asked):
    engine = Engine(Settings(romance=romance))
    assert ("14세 미만인가요" in engine.command(1, f"/adult {argument}").text) == asked
    assert engine.find(PLACE).safety.minor
    engine.respond(1, "응")
    assert (engine.find(PLACE) == child_record()) == asked
