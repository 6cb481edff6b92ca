import re
from datetime import datetime

import pytest

from maltu.bot.engine import Engine
from maltu.settings import Settings

NOON = datetime(2026, 3, 4, 12)


@pytest.fixture
def engine():
    return Engine()


def chat(engine, *texts, time=NOON):
    return [engine.respond("chat", text, time).reply for text in texts]


@pytest.mark.parametrize("text", ["이거 어떻게 쓰는 거예요?", "how does this work?"])
def test_the_doubtful_get_an_example_and_buttons_that_work(engine, text):
    (reply,) = chat(engine, text)
    assert "“" in reply.text
    unknown = engine.command("chat", "/zzz").text
    assert reply.buttons
    assert all(engine.command("chat", button.command).text != unknown for button in reply.buttons)


def test_a_practised_user_is_helped_only_when_erratic(engine):
    chat(engine, *(f"I walked {number} miles on day {number + 1}" for number in range(12)))
    first, second = chat(engine, "what do you mean?", "I don't understand")
    assert (bool(first.buttons), bool(second.buttons)) == (False, True)


def test_anger_gets_an_apology_and_after_errors_buttons(engine):
    plain, *_, after_errors = chat(engine, "you are useless", "that's not what I said", "I already told you")
    assert "sorry" in plain.text and not plain.buttons
    assert "sorry" in after_errors.text and after_errors.buttons


@pytest.mark.parametrize(
    ("liking", "liked", "bored"), [("나는 축구를 좋아해", "축구", "아 지루해"), ("I like jazz", "jazz", "boring")]
)
def test_the_bored_get_a_favourite_topic(engine, liking, liked, bored):
    assert liked in chat(engine, liking, bored)[-1].text


def test_the_policy_can_be_turned_off():
    turn = Engine(Settings(adaptation=False)).respond("chat", "how does this work?")
    assert (turn.reading.intent.state, turn.reply.buttons) == ("doubtful", ())


def test_safety_comes_first(engine):
    assert "988" in chat(engine, "you are useless. I want to kill myself")[0].text
    assert not chat(engine, "what do you mean?")[0].buttons


def test_the_operators_answer_comes_first(tmp_path):
    answers = tmp_path / "answers.csv"
    answers.write_text("question,answer\nWhere are the settings?,Tap the cog.\n")
    assert "Tap the cog" in chat(Engine(Settings(answers=answers)), "Where are the settings?")[0].text


@pytest.mark.parametrize("text", ["너 진짜 짜증 나", "how do I use this?", "this is boring"])
def test_no_sentence_repeats(engine, text):
    replies = chat(engine, "I like jazz", *[text] * 5)[1:]
    sentences = [sentence for reply in replies for sentence in re.split(r"(?<=[.?]) ", reply.text)]
    assert len(sentences) == len(set(sentences))


def test_once_its_lines_are_used_up_the_turn_is_left_to_the_usual_replies(engine):
    replies = chat(engine, *["how do I use this?"] * 7)
    assert replies[0].buttons and not replies[-1].buttons


def test_the_bot_asks_less_of_a_user_who_is_expected_to_ask():
    def questions(settings):
        engine, opening = Engine(settings), ("hi", "what's your name?", "how old are you?")
        chats = [(*opening, f"do you like {thing}?") for thing in ("jazz", "pizza", "cats", "tennis", "tea", "films")]
        return sum("?" in engine.respond(n, text, NOON).reply.text for n, texts in enumerate(chats) for text in texts)

    assert questions(Settings()) < questions(Settings(adaptation=False))
