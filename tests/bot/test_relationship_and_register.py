from datetime import datetime, timedelta
from itertools import cycle, islice

import pytest

from maltu import Engine

FRIEND = ["야 뭐 하냐 ㅋㅋ", "오늘 끝나고 한잔 ㄱ?", "아 개귀찮네 ㅋㅋㅋ", "니가 쏘는 거다", "애들한테도 물어봐"]
CLIENT = [
    "팀장님 안녕하십니까",
    "견적서 첨부했습니다",
    "확인 후 회신 부탁드립니다",
    "납품은 금요일입니다",
    "회의 일정 공유드립니다",
]
COLLEAGUE = ["팀장님 보고서 올렸어요", "회의는 3시로 잡았어요", "거래처에 메일 보낼게요", "결재 부탁드려요"]
LOVER = ["자기 오늘 너무 예뻤어요", "벌써 보고 싶어요 ♥", "사랑해요", "다음 데이트는 어디로 갈까요?"]
BOSS = ["김 대리 보고서 어떻게 됐나", "거래처에 견적 다시 보내", "회의 전까지 자료 검토해", "결재 올려"]
START = datetime(2026, 3, 4, 15)


@pytest.fixture(scope="module")
def engine():
    return Engine()


@pytest.fixture
def say(engine, request):
    def say(*texts, time=START):
        return [engine.read(request.node.name, text, time) for text in texts]

    return say


def test_a_greeting_alone_is_uncertain(say):
    (reading,) = say("안녕")
    assert max(reading.relationship.values()) < 0.6
    assert (reading.register, reading.profile.gender) == ("polite", None)


def test_a_friend_gets_casual_once_they_have_kept_to_it(say):
    assert [reading.register for reading in say(*FRIEND)][::4] == ["polite", "casual"]


def test_work_is_formal_or_polite_as_the_user_is(say):
    assert say(*CLIENT)[-1].register == "formal"
    assert say(*COLLEAGUE)[-1].register == "polite"


def test_a_polite_lover_never_gets_casual(say):
    readings = say(*LOVER * 3)
    assert readings[-1].label == "lover"
    assert {reading.register for reading in readings} == {"polite"}


@pytest.mark.parametrize(
    "texts",
    [
        ["동아리에 좋아하는 애가 있어", "어제도 걔 꿈을 꿨어", "너무 보고 싶어", "사랑인 것 같아", "어떡하지"],
        ["엄마가 또 내 방을 뒤졌어", "아빠는 엄마 편만 들어", "집에 있기 싫다", "내가 뭘 잘못했는데"],
        ["할머니 기억력이 많이 나빠졌어", "어제는 가스 불도 안 끄셨대", "어떻게 해야 할지 모르겠어"],
        ["팀장이 또 나만 혼냈어", "너무 서러워", "아까 내가 누구 때문에 화났다고 했지?"],
    ],
)
def test_talk_of_other_people_makes_nobody_a_lover_or_a_relative(say, texts):
    assert not {reading.label for reading in say(*texts)} & {"lover", "family"}


def test_a_curt_customer_is_work_and_never_gets_casual(say):
    readings = say("신발 시킨 거 왜 안 와", "벌써 닷새째야", "그냥 취소해", "돈은 언제 돌려줘", "빨리 해")
    assert readings[-1].label == "work"
    assert "casual" not in {reading.register for reading in readings}


def test_age_is_unknown_until_it_is_stated_and_then_lasts(say):
    assert say(*CLIENT)[-1].profile.age is None
    age = say("저는 올해 47살입니다", "우리 딸은 열 살이에요")[-1].profile.age
    assert max(age, key=age.get) == "40s"


def test_one_odd_message_changes_nothing(say):
    readings = say(*FRIEND * 2, CLIENT[2], *FRIEND[:2])
    assert {(reading.label, reading.register) for reading in readings[5:]} == {("friend", "casual")}


@pytest.mark.parametrize("before", [20, 23, 26, 29, 300])
def test_a_real_change_is_followed_within_about_ten_messages(say, before):
    say(*islice(cycle(FRIEND), before))
    assert say(*islice(cycle(CLIENT), 12))[-1].label == "work"


def test_evidence_outlasts_a_session_and_fades_over_years(engine, say):
    say(*CLIENT)
    next_day = say("음", time=START + timedelta(1))[0]
    assert (next_day.features["messages"], next_day.label) == (1, "work")
    stranger = engine.read("a new chat", "음", START + timedelta(1))
    assert next_day.relationship["work"] > 2 * stranger.relationship["work"]
    assert say("음", time=START + timedelta(3000))[0].relationship["work"] < 0.4


def test_a_wish_wins_and_lasts(say):
    assert {reading.register for reading in say("존댓말로 해 주세요", *FRIEND * 2)} == {"polite"}
    assert {reading.register for reading in say("말 편하게 해", *CLIENT)} == {"casual"}


@pytest.mark.parametrize(("answer", "register"), [("응 그래", "casual"), ("아니", "polite")])
def test_casual_is_offered_once_to_a_casual_writer_whose_class_keeps_the_bot_polite(engine, answer, register):
    replies = [engine.respond(answer, text, START) for text in BOSS]
    assert replies[-1].reading.register != "casual"
    assert engine.read(answer, answer, START).register == register


def test_a_yes_accepts_nothing_where_no_offer_was_made(say):
    assert say(*BOSS, "응 그래")[-1].register != "casual"


def test_hour_and_night_are_in_the_configured_zone(say):
    features = say("안녕", time=datetime.fromisoformat("2026-03-06T15:30:00+00:00"))[0].features
    assert (features["hour"], features["night"], features["weekend"]) == (0, 1, 1)
