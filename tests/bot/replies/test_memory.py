from datetime import date, timedelta

import msgspec
import pytest

from maltu.bot.replies import Memory, TalkState
from maltu.bot.replies.remembering import coming_day
from tests.bot.replies.chatting import WEDNESDAY_EVENING, Chat, observed


def remembered(*texts):
    chat = Chat()
    for text in texts:
        chat.composer.remember(chat.state, observed(text))
    return chat.state.memory


@pytest.mark.parametrize(
    ("text", "memory"),
    [
        ("내 이름은 민수야", Memory(name="민수")),
        ("제 이름은 김지영입니다.", Memory(name="김지영")),
        ("지훈이라고 불러 줘", Memory(name="지훈")),
        ("my name is alex", Memory(name="Alex")),
        ("나 스물 넘었어. 난 25살이야", Memory(age=25)),
        ("저는 간호사예요", Memory(job="간호사")),
        ("나 배관공으로 일해", Memory(job="배관공")),
        ("나는 판교에 살아", Memory(home="판교")),
        ("I live in Leeds", Memory(home="Leeds")),
        ("나 고양이 키워", Memory(pet="고양이")),
        ("난 떡볶이를 제일 좋아해", Memory(likes=["떡볶이"])),
        ("내 취미는 등산이야", Memory(likes=["등산"])),
        ("오이는 안 좋아해", Memory(dislikes=["오이"])),
        ("I really love jazz", Memory(likes=["jazz"])),
    ],
)
def test_what_users_say_of_themselves_is_kept(text, memory):
    assert remembered(text) == memory


@pytest.mark.parametrize(
    "text",
    [
        "내 이름은 비밀이야",
        "내 이름은 뭐게?",
        "동생은 간호사야",
        "동생이 피자를 좋아해",
        "너 피자 좋아해?",
        "피자를 좋아하는구나",
        "나 학생 아니야",
        "간호사가 되고 싶어",
        "나는 의사 만나러 가는 길이야",
        "제주도에는 사람이 많이 살 텐데 나는 잘 몰라",
        "고양이 키우고 싶어",
        "어제 면접 봤어",
        "Call me later",
        "My sister loves jazz",
    ],
)
def test_questions_wishes_and_other_people_are_not(text):
    assert remembered(text) == Memory()


def test_a_change_of_mind_replaces_the_old_fact():
    memory = remembered("난 커피 좋아해", "나 고양이 키워", "난 이제 커피 싫어해", "나 이제 고양이 안 키워")
    assert memory == Memory(dislikes=["커피"])


def test_memory_is_used_after_a_restart():
    before, after = Chat(), Chat()
    before.say("내 이름은 민수야")
    before.say("나는 초밥을 좋아해")
    after.state = msgspec.json.decode(msgspec.json.encode(before.state), type=TalkState)
    assert "민수" in after.say("내 이름 기억해?")
    assert "초밥" in after.say("내가 뭐 좋아한다고 했지?")
    assert after.state.memory.facts() == ["name: 민수", "likes: 초밥"]


def test_a_bare_name_is_taken_only_after_the_bot_asks_for_it():
    chat = Chat()
    chat.say("민수")
    assert not chat.state.memory.name
    chat.say("이름이 뭐예요?")
    chat.say("민수예요")
    assert chat.state.memory.name == "민수"


def test_an_event_gets_good_wishes_on_the_day_and_one_question_afterwards():
    chat = Chat()
    chat.say("나 모레 면접 있어")
    days = [chat.say("고마워요", time=WEDNESDAY_EVENING + timedelta(ahead)) for ahead in (0, 1, 2, 2, 3, 4)]
    assert ["면접" in reply for reply in days] == [False, False, True, False, True, False]
    assert "응원" in days[2]
    assert days[4].endswith("면접은 어떻게 됐어요?")


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("내일 시험", date(2026, 3, 5)),
        ("금요일에 발표", date(2026, 3, 6)),
        ("다음 주 월요일에 면접", date(2026, 3, 9)),
        ("3일 뒤에 여행", date(2026, 3, 7)),
        ("1월 2일이 생일", date(2027, 1, 2)),
        ("2월 30일에 시험", None),
        ("exam on Monday", date(2026, 3, 9)),
    ],
)
def test_days_are_counted_from_today(text, day):
    assert coming_day(text, WEDNESDAY_EVENING.date()) == day
