import msgspec
import pytest

from maltu.bot.conversation import Conversation
from maltu.bot.messages import Incoming
from maltu.bot.pipeline import Pipeline
from maltu.errors import MaltuError
from maltu.features.grams import hashed_grams
from maltu.language.analysis import analyse
from maltu.models.affect import MOOD_METHODS, AffectReader, AffectState
from maltu.models.affect.reader import KEPT_VALENCES
from maltu.settings import Settings


def read(text, state=None, time=0.0, method="maltu"):
    analysis = analyse(text)
    return AffectReader(method).read(state or AffectState(), analysis, hashed_grams(analysis), time)


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("오늘 정말 행복했어", "happy"),
        ("자꾸 눈물이 나고 서러워", "sad"),
        ("진짜 열받네", "angry"),
        ("밤길이 너무 무서워요", "scared"),
        ("헐 깜짝 놀랐잖아", "surprised"),
        ("검사 결과가 걱정돼요", "worried"),
        ("너무 민망하고 난감해", "troubled"),
        ("I'm so glad you came", "happy"),
        ("I am not happy today", "sad"),
        ("that makes me furious", "angry"),
        ("I'm terrified of flying", "scared"),
    ],
)
def test_the_named_emotion_is_expressed_and_experienced(text, emotion):
    emotions = read(text).emotions
    for shares in emotions.expressed, emotions.experienced:
        assert max(shares, key=shares.get) == emotion
        assert sum(shares.values()) == pytest.approx(1)


@pytest.mark.parametrize("text", ["", "1234", "你好", "몇 번 버스 타?", "the report is attached", "너 지금 화났어?"])
def test_without_evidence_there_is_no_mood_and_no_emotion(text):
    affect = read(text)
    assert (affect.mood, affect.emotions.expressed, affect.emotions.experienced) == ("neutral", None, None)


@pytest.mark.parametrize("text", ["너무 슬퍼", "무서워 죽겠어", "ㅠㅠ", "하나도 안 기뻐", "I am not happy today"])
def test_bad_news_in_a_chat_is_negative(text):
    assert read(text).sentiment < 0.3


@pytest.mark.parametrize("text", ["고마워 덕분에 살았다", "결말이 슬퍼서 펑펑 울었던 인생 영화", "what a lovely day"])
def test_good_news_and_praise_are_positive(text):
    assert read(text).sentiment > 0.7


@pytest.mark.parametrize("text", ["너무 슬프다 ㅠㅠ", "ㅠㅠ ㅠㅠ", "정말 슬프네요"])
def test_sadness_about_nothing_named_is_not_praise(text):
    assert read(text).sentiment < 0.3


@pytest.mark.parametrize("text", ["응", "네", "안녕", "영화"])
def test_a_lone_plain_word_is_no_verdict(text):
    assert 0.35 < read(text).sentiment < 0.65


@pytest.mark.parametrize(
    ("praise", "blame"),
    [
        ("초반은 지루했지만 결말이 훌륭하다", "초반은 훌륭했지만 결말이 지루하다"),
        ("두 시간이 전혀 지루하지 않았다", "두 시간이 전혀 즐겁지 않았다"),
        ("내 점수는 10점", "내 점수는 2점"),
    ],
)
def test_a_verdict_follows_word_order_negation_and_marks(praise, blame):
    assert read(praise).sentiment > 0.5 > read(blame).sentiment


def test_a_mood_outlasts_one_plain_message_and_fades_over_several():
    state = AffectState()
    moods = [read(text, state).mood for text in ["너무 우울해", *["지금 버스 탔어"] * 4]]
    assert (moods[0], moods[1], moods[-1]) == ("depression", "depression", "neutral")


def test_mood_and_emotions_fade_with_time():
    state = AffectState()
    read("너무 우울해", state)
    later = read("지금 버스 탔어", state, 3600)
    assert (later.mood, later.emotions.expressed) == ("neutral", None)


def test_a_new_mood_replaces_the_old_while_the_window_keeps_both():
    state = AffectState()
    read("너무 우울해", state)
    affect = read("합격했어! 너무 신나", state, 120)
    assert affect.mood == "excitement"
    assert min(affect.emotions.expressed["sad"], affect.emotions.expressed["happy"]) > 0.35
    assert state.valences == [-1, 2]


def test_the_state_stays_small_and_survives_storage_whatever_the_clock_does():
    state = AffectState()
    for turn in range(400):
        read("so sad", state, turn * 7.0 if turn < 300 else 1e4 - turn * 70)
        assert len(state.window) <= 11
    assert len(state.valences) == KEPT_VALENCES
    assert msgspec.json.decode(msgspec.json.encode(state), type=AffectState) == state


@pytest.mark.parametrize("method", MOOD_METHODS)
@pytest.mark.parametrize("text", ["😭" * 4096, "안 슬퍼 " * 800, "not sad " * 500, "\u200d"], ids=range(4))
def test_extreme_messages_give_a_probability(text, method):
    assert 0 <= read(text, method=method).sentiment <= 1


@pytest.mark.parametrize(("method", "mood"), [("maltu", "neutral"), ("lenna1", "depression")])
def test_the_setting_chooses_the_method(monkeypatch, method, mood):
    monkeypatch.setenv("MALTU_MOOD_METHOD", method)
    assert Pipeline(Settings()).observe(Conversation(), Incoming("the bus is here")).reading.mood == mood


def test_an_unknown_method_is_refused(monkeypatch):
    monkeypatch.setenv("MALTU_MOOD_METHOD", "lenna3")
    with pytest.raises(MaltuError, match="MALTU_MOOD_METHOD"):
        Settings()
