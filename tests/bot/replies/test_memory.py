from dataclasses import replace
from datetime import date, timedelta

import msgspec
import pytest

from maltu.bot.replies.days import day_in
from maltu.bot.replies.script import load_script
from maltu.bot.replies.state import Memory, TalkState
from tests.bot.replies.chatting import WEDNESDAY_EVENING, Chat, last_reply


def remembered(*texts):
    chat = Chat()
    for text in texts:
        chat.say(text)
    return replace(chat.state.memory, events=[])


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
        ("우리 딸 이름은 하윤이야", Memory(names={"딸": "하윤"})),
        ("my cat is called Miso", Memory(pet="cat", names={"cat": "Miso"})),
        ("엄마 생신은 8월 2일이에요", Memory(birthdays={"엄마": "08-02"})),
        ("my birthday is on the 3rd of June", Memory(birthdays={"": "06-03"})),
        ("나 땅콩 알레르기 있어", Memory(avoids=["땅콩"])),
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
        "내 이름은 병신이야",
        "나 히틀러 좋아해",
        "난 조선족이 싫어",
        "I love www.example.com",
    ],
)
def test_questions_wishes_and_other_people_are_not(text):
    assert remembered(text) == Memory()


def test_a_change_of_mind_replaces_the_old_fact():
    memory = remembered("난 커피 좋아해", "나 고양이 키워", "난 이제 커피 싫어해", "나 이제 고양이 안 키워")
    assert memory == Memory(dislikes=["커피"])


def test_a_memory_stored_by_the_first_release_is_recalled():
    stored = {
        "memory": {
            "name": "민수",
            "likes": ["초밥"],
            "events": [{"what": "면접", "day": "2026-03-06", "mentioned": ""}],
        },
        "turns": 4,
        "situation": "told-name",
        "question": 7,
        "topic": "초밥",
        "echo_turns": [2],
        "said": [1],
    }
    chat = Chat()
    with chat.engine.conversation(chat.name) as conversation:
        conversation.talk = msgspec.convert(stored, TalkState)
    name, like, plan = chat.play("내 이름 기억해? / 내가 뭐 좋아한다고 했지? / 나 금요일에 뭐 있다고 했지?")
    assert "민수" in name and "초밥" in like and "면접" in plan


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("우리 고양이 이름은 나비야 / 비 온다 / 우리 고양이 이름이 뭐였지?", "나비"),
        ("내 생일은 11월 2일이야 / 엄마 생신은 1월 9일이야 / 내 생일 언제라고 했지?", "11월 2일"),
        ("오늘 동생이랑 크게 싸웠어 / 배고프다 / 내가 누구랑 싸웠다고 했지?", "동생"),
        ("나 재즈 좋아해 / 나 냉면 좋아해 / 내가 좋아하는 음악이 뭐라고 했지?", "재즈"),
        ("my son is named Theo / what's my son's name?", "Theo"),
    ],
)
def test_one_question_finds_the_fact_that_fits_it(script, words):
    assert words in last_reply(script)


def test_one_persons_name_is_not_given_for_anothers():
    assert "민수" not in last_reply("내 이름은 민수야 / 우리 딸 이름이 뭐였지?")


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
    assert days[4].endswith("?")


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
    assert day_in(text.lower(), WEDNESDAY_EVENING.date(), load_script("en" if text.isascii() else "ko")) == day
