import unicodedata

import msgspec
import pytest

from maltu.features.grams import hashed_grams
from maltu.language.analysis import analyse
from maltu.models.intent.acts import ACTS
from maltu.models.intent.limits import Limits
from maltu.models.intent.mental_state import second_stage
from maltu.models.intent.prediction import UserRegister
from maltu.models.intent.reader import ENCODING, IntentReader, IntentState


def read(*texts, state=None, limits=None, new_session=False):
    reader, state = IntentReader(limits), state or IntentState()
    analyses = map(analyse, texts)
    return [reader.read(state, each, hashed_grams(each), new_session=new_session) for each in analyses]


def states(*texts, **options):
    return [intent.state for intent in read(*texts, **options)]


@pytest.mark.parametrize(
    ("depth", "width", "lately_angry", "expected"),
    [
        (20, 0, True, "angry"),
        (10, 6, False, "bored"),
        (10, 5, False, "angry"),
        (10, 2, False, "angry"),
        (20, 3, False, "bored"),
        (10, 1, False, "doubtful"),
    ],
)
def test_the_second_stage_follows_the_papers_table(depth, width, lately_angry, expected):
    assert second_stage(depth, width, lately_angry=lately_angry, long_dialogue=12) == expected


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("어제 도서관에서 책을 빌렸어요", "statement"),
        ("주말에 어디 가세요?", "question"),
        ("야 뭐하냐", "question"),
        ("조용한 노래 하나 골라 줘", "request"),
        ("정말 감사합니다", "thanks"),
        ("I borrowed a book yesterday", "statement"),
        ("where did you grow up", "question"),
        ("ok good night", "farewell"),
    ],
)
def test_acts_are_recognised(text, act):
    assert read(text)[0].act == act


@pytest.mark.parametrize(
    ("at_the_bot", "state", "about_life"),
    [
        ("너 진짜 쓸모없고 멍청하다", "angry", "우리 과장 진짜 쓸모없고 멍청하다"),
        ("you are a useless idiot", "angry", "my cousin is a useless idiot"),
        ("이 대화 너무 지루해", "bored", "오늘 세미나 너무 지루했어"),
        ("this chat is really dull", "bored", "the seminar was really dull"),
        ("이 봇은 어떻게 사용해요?", "doubtful", "식기세척기는 어떻게 사용해요?"),
        ("how do I use this bot?", "doubtful", "how do I use a dishwasher?"),
    ],
)
def test_a_state_is_about_this_chat_and_not_about_life(at_the_bot, state, about_life):
    assert states(at_the_bot) == [state]
    assert states(about_life) == ["neutral"]


def test_teasing_is_not_anger():
    assert states("너 진짜 멍청하다 ㅋㅋㅋ", "lol you are so dumb") == ["neutral", "neutral"]


def test_one_correction_is_neutral_and_a_run_of_them_is_anger():
    found = states("오늘 비가 왔어", "그게 아니라", "아까 말했잖아", "그 말이 아니야")
    assert (found[1], found[-1]) == ("neutral", "angry")


def test_asking_for_another_joke_is_no_error():
    assert set(states(*["농담 하나 해 줘!!"] * 5)) == {"neutral"}


def test_anger_does_not_feed_on_its_own_memory():
    assert states("너 진짜 짜증 나", *["무슨 소리야?"] * 3) == ["angry", "angry", "angry", "doubtful"]


def test_an_apology_ends_anger():
    assert states("you are useless", "sorry", "what do you mean?")[-1] == "doubtful"


def test_going_quiet_is_boredom_at_the_configured_length():
    chat = "I spent the whole morning repotting my plants", "ok", "hm", "k"
    assert states(*chat) == ["neutral", "neutral", "neutral", "bored"]
    assert states(*chat, limits=Limits(listless_turns=5))[-1] == "neutral"


def test_depth_and_width_count_turns_steps_back_and_trouble():
    state = IntentState()
    read("I like tea", "that's not what I meant", "what do you mean?", state=state)
    assert (state.course.depth, state.course.width) == (5, 2)
    read("I like trains", state=state, new_session=True)
    assert (state.course.depth, state.course.width, state.register.experience) == (2, 0, 4)


def test_trouble_is_forgotten_after_calm_turns():
    state = IntentState()
    read(
        "that's not what I meant", *(f"I like {thing}" for thing in ("tea", "rain", "cats", "jam", "maps")), state=state
    )
    assert (state.course.width, state.course.errors) == (0, 0)


def test_register_codes_have_columns_of_their_own():
    sure, unsure = UserRegister(), UserRegister()
    sure.add("question", confident=True)
    unsure.add("question", confident=False)
    assert len({*ENCODING.columns(sure, "unknown")} ^ {*ENCODING.columns(unsure, "unknown")}) == 2


def test_the_next_act_depends_on_the_dialogue():
    assert read("tell me a joke", "another one please", "thank you")[-1].next == "farewell"
    assert read("hello")[-1].next == "question"


@pytest.mark.parametrize(
    "text", ["", "🦖", "こんにちは", "?" * 4096, "아" * 4096, unicodedata.normalize("NFD", "안녕")]
)
def test_any_text_has_an_intent(text):
    intent = read(text)[0]
    assert {intent.act, intent.next} <= set(ACTS)


def test_the_state_stays_small_and_survives_storage():
    state = IntentState()
    read(*["hello", "what?", "I like tea", "you are useless", "ok"] * 100, state=state)
    stored = msgspec.json.encode(state)
    assert len(stored) < 700
    assert msgspec.json.decode(stored, type=IntentState) == state
