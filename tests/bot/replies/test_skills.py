import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maltu.bot.replies.cards import checksum
from maltu.bot.replies.prepared import prepared
from maltu.bot.replies.script import load_script
from maltu.language.korean.hangul import at_word_start
from tests.bot.replies.chatting import Chat, last_reply


@pytest.mark.parametrize(
    ("script", "result"),
    [
        ("17 곱하기 23은?", "391"),
        ("십오 더하기 칠은 얼마야", "22"),
        ("100에서 37 빼면?", "63"),
        ("(2+3)*4-6/4", "18.5"),
        ("7만 2천원을 넷이서 나누면 얼마야", "18,000원"),
        ("35000원 20% 할인하면 얼마야?", "28,000원"),
        ("10 나누기 3은?", "약 3.3333"),
        ("9 곱하기 9는? / 거기에 19 더하면?", "100"),
        ("what's two hundred and five plus forty-two", "247"),
        ("split $90 between 4 people", "$22.5"),
        ("what is 15% of 80", "12"),
        ("subtract 8 from 50", "42"),
        ("5 나누기 0은?", "나눌 수 없"),
    ],
)
def test_sums(script, result):
    assert result in last_reply(script)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(1, 99_999), min_size=3, max_size=3), st.sampled_from("+-*"), st.sampled_from("+*"))
def test_a_written_expression_is_worked_out_as_python_does(numbers, first, second):
    expression = f"{numbers[0]} {first} {numbers[1]} {second} {numbers[2]}"
    assert f"{eval(expression):,}" in last_reply(f"{expression} 계산해줘")


@pytest.mark.parametrize("text", ["내 번호는 010-1234-5678이야", "어제 3-1로 이겼어", "친구 3명이랑 2시에 만나"])
def test_numbers_in_a_story_are_no_sum(text):
    chat = Chat()
    chat.say(text)
    assert not chat.state.thread.result


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("오늘 무슨 요일이야?", "수요일"),
        ("지금 몇 시야?", "오후 7시"),
        ("4월 1일까지 며칠 남았어?", "28일"),
        ("100일 뒤는 며칠이야?", "6월 12일"),
        ("내 생일은 3월 14일이야 / 내 생일까지 며칠 남았어?", "10일"),
        ("how many days until christmas?", "296"),
        ("추석까지 며칠 남았어?", "몰라요"),
    ],
)
def test_dates(script, words):
    assert words in last_reply(script)


def test_dice_and_random_numbers_stay_in_range():
    assert re.search(r"(?<!\d)[1-6], [1-6](?!\d)", last_reply("주사위 두 개 굴려줘"))
    assert 20 <= int(re.search(r"\d+", last_reply("20부터 25까지 숫자 하나 뽑아줘"))[0]) <= 25


@pytest.mark.parametrize(("text", "liked"), [("강아지랑 고양이 중에 뭐가 좋아?", "고양이"), ("jazz or rock?", "jazz")])
def test_of_two_things_she_picks_the_one_her_persona_likes(text, liked):
    assert liked in last_reply(text).lower().split(".")[0]


def test_a_riddle_takes_a_wrong_guess_and_then_the_right_one():
    chat = Chat()
    chat.say("수수께끼 내줘")
    riddles = load_script("ko").cards["riddles"].lines("ask")
    (answer,) = next(line for line in riddles if checksum(line.text) == chat.state.thread.question).answers
    assert answer.text not in chat.say("냉장고")
    assert answer.text.split(" | ")[0] in chat.say(answer.words[0])


def test_a_word_chain_is_played_by_the_rules():
    chat, words = Chat(), prepared().chain_words["ko"]
    chat.say("끝말잇기 하자")
    for _ in range(5):
        played = chat.state.thread.game.words
        chat.say(
            next(word for word in words[at_word_start(played[-1][-1])] if word not in played and word[-1] in words)
        )
    played = chat.state.thread.game.words
    assert len(set(played)) == 11
    assert all(after[0] in (before[-1], at_word_start(before[-1])) for before, after in pairwise(played))
    assert "시작해야" in chat.say("퓨마")
    assert "이겼" in chat.say("포기할게")
    assert chat.state.thread.game is None


@pytest.mark.parametrize(
    ("syllable", "changed"), [("력", "역"), ("라", "나"), ("녀", "여"), ("노", "노"), ("가", "가")]
)
def test_the_initial_sound_rule(syllable, changed):
    assert at_word_start(syllable) == changed


@pytest.mark.parametrize(
    ("text", "reworded"),
    [
        ('"내일 봐" 존댓말로 바꿔줘', "내일 봐요"),
        ("반말로 바꿔줘: 정말 고맙습니다", "정말 고마워"),
        ("잘 먹었어를 존댓말로 하면?", "잘 먹었어요"),
    ],
)
def test_a_given_sentence_is_reworded_and_her_own_register_stays(text, reworded):
    chat = Chat("formal")
    assert f"“{reworded}”" in chat.say(text)
    assert chat.engine.read(chat.name, "네").register == "formal"
