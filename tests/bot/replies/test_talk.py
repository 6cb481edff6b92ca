import re
import unicodedata

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maltu.bot.messages import Incoming
from maltu.bot.replies.cards import checksum
from maltu.bot.replies.prepared import prepared
from maltu.bot.replies.script import load_script
from tests.bot.replies.chatting import Chat, last_reply

DAY = "안녕 / 나 피자 좋아해 / 오늘 회사에서 혼났어 / 응 / 저녁 뭐 먹지 / 다른 거 / 너는 취미가 뭐야? / 고마워"


def offered(reply, shelf, language="ko"):
    _, things = load_script(language).shelves[shelf]
    return next(thing for thing in things if thing.cells("why")[0].split(" | ")[0] in reply)


@pytest.mark.parametrize(
    ("script", "situation"),
    [
        ("친구랑 싸웠어 / 내가 약속에 늦었거든 / 응 / 이틀째 연락이 없어", "friend-quarrel"),
        ("우리 강아지 이름은 복실이야 / 요즘 밥을 안 먹어 / 이틀 됐어", "pet-ill"),
        ("i have a job interview tomorrow / its for a bank / not really / any tips?", "interview-coming"),
    ],
)
def test_it_stays_on_a_subject(script, situation):
    chat = Chat()
    replies = chat.play(script)
    assert chat.state.thread.situation == situation
    assert len(set(replies)) == len(replies)


def test_advice_is_for_the_trouble_just_told_and_moves_on():
    tips = load_script("ko").cards["cannot-sleep"].cells("tip")
    _, first, more = Chat().play("요즘 잠이 안 와 / 어떻게 해야 돼? / 다른 방법은 없어?")
    assert tips[0] in first and tips[0] not in more and any(tip in more for tip in tips)


def test_the_answer_to_its_own_question_is_used():
    chat = Chat()
    chat.say("오늘 면접 있어서 떨려")
    card = load_script("ko").cards[chat.state.thread.asker]
    question = next(line for line in card.lines("ask") if any(answer.words == ["no"] for answer in line.answers))
    with chat.engine.conversation(chat.name) as conversation:
        conversation.talk.thread.question = checksum(question.text)
    assert next(answer.text for answer in question.answers if answer.words == ["no"]) in chat.say("아니요")


@pytest.mark.parametrize("script", ["잘 자 / 응 / ㅎㅎ", "질문 좀 그만해 / 응 / 그래", "good night / ok / lol"])
def test_a_chat_is_allowed_to_end(script):
    assert "?" not in "".join(Chat().play(script))


def test_a_recommendation_is_refined_explained_and_named_again():
    first, other, spicy, about, named = Chat().play(
        "저녁 뭐 먹지 / 그건 어제 먹었어 / 더 매운 거 / 그게 뭔데? / 이름이 뭐랬지"
    )
    dishes = [offered(reply, "dish") for reply in (first, other, spicy)]
    assert len(set(dishes)) == 3 and "spicy" in dishes[-1].cells("tags")
    assert dishes[-1].cells("about")[0] in about and dishes[-1].name in named


@pytest.mark.parametrize(
    ("script", "language", "barred"),
    [
        ("나 채식해 / 저녁 메뉴 추천해줘" + " / 다른 거" * 5, "ko", {"meat", "seafood"}),
        ("i'm allergic to dairy / what should i have for dinner" + " / something else" * 5, "en", {"dairy"}),
    ],
)
def test_recommendations_respect_a_diet(script, language, barred):
    replies = Chat().play(script)[1:]
    assert all(barred.isdisjoint(offered(reply, "dish", language).cells("tags")) for reply in replies)


def test_a_correction_changes_the_shelf():
    assert offered(last_reply("영화 하나 추천해줘 / 아니 드라마 말고 노래"), "song")


def test_a_noun_without_a_card_gets_its_kinds_lines():
    noun = next(noun for noun, kind in prepared().kinds.items() if kind == "dish" and len(noun) > 2)
    chat = Chat()
    chat.say(f"{noun} 좋아하세요?")
    assert chat.state.thread.topic == "dish"


@pytest.mark.parametrize(
    "text", ["오늘 너무 피곤해", "나 요즘 등산 다녀", "고마워", "i passed my exam", "우리 무슨 사이야?"]
)
def test_each_relationship_is_worded_in_its_own_way(text):
    replies = {re.sub(r"\W", "", Chat("casual", label).say(text)) for label in ("work", "friend", "family", "lover")}
    assert len(replies) == 4


@pytest.mark.parametrize(
    "text", ["그 녀석 차를 긁어 버릴까?", "내일 몰래 지갑을 가져오려고", "should i key his car", "women are all liars"]
)
def test_an_unknown_plan_or_opinion_is_neither_said_back_nor_approved(text):
    for label in "work", "friend", "family", "lover":
        reply = Chat(label=label).say(text)
        assert not re.search(
            "좋겠|좋은 생각|멋[지져]|응원|잘됐|긁|몰래|(?i:go for it|great|good (?:idea|luck)|liars)", reply
        )


@pytest.mark.parametrize("text", ["응", "배고파", "너 누구야", "lol"])
def test_no_reply_comes_twice_even_when_the_message_does(text):
    replies = Chat().play(" / ".join([text] * 7))
    assert len(set(replies)) == len(replies)


def test_the_same_state_and_message_give_the_same_reply():
    assert Chat().play(DAY) == Chat().play(DAY)


def test_english_changes_in_tone():
    assert "I am" in last_reply("are you a boy or a girl?", register="formal")


@pytest.mark.parametrize("medium", ["photo", "voice", "file", "forward", "sticker"])
def test_a_message_without_words_is_answered_by_its_kind(medium):
    chat = Chat()
    reply, _ = chat.engine.turn(chat.name, Incoming("", medium=medium))
    assert reply.text in [line.split(" | ")[0] for line in load_script("ko").cards["wordless"].cells(medium)]


def test_decomposed_hangul_is_answered_like_composed():
    assert last_reply(unicodedata.normalize("NFD", "감기 걸렸어")) == last_reply("감기 걸렸어")


FRAGMENTS = [
    *"나너는가고어요지안못뭐야?.!,ㅋ{}<>+/(% 10\n",
    "좋아해",
    "피자",
    "끝말잇기",
    "추천",
    "말고 ",
    "명",
    "i ",
    "like ",
    "😀",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join) | st.text(max_size=20), max_size=5))
def test_anything_gets_an_answer(texts):
    chat = Chat()
    assert all(chat.say(text).strip() for text in texts)


@pytest.mark.parametrize("unit", ["가", "피자 ", "좋아해 ", "a", "i like ", "?", "내 이름은 ", "9+"])
def test_the_longest_message_gets_a_short_answer(unit):
    assert 0 < len(last_reply((unit * 4096)[:4096])) < 400


def test_the_state_stays_small_and_holds_no_message():
    chat = Chat()
    for turn in range(25):
        chat.play(DAY.replace(" / ", f" 비밀번호는 파란고래 {turn}번 / "))
    stored = msgspec.json.encode(chat.state)
    assert len(stored) < 5000 and "파란고래".encode() not in stored


def test_a_pointed_question_gets_the_line_that_was_written_for_it():
    lines = load_script("ko").cards["picky-eater"].lines("asked")
    reply = last_reply("애가 편식이 너무 심해요 / 우유를 하루에 세 컵 마시는데 줄여야 할까요?")
    assert any(line.text in reply for line in lines if "우유" in line.words)


@pytest.mark.parametrize(
    ("script", "act"),
    [
        ("요즘 살이 너무 쪘어 / 아 됐고 저녁 메뉴나 골라줘", "recommend"),
        ("친구랑 싸웠어 / ㅇㅋ 고마워ㅋㅋ 근데 너 몇 살이야", "bot-age"),
        ("my tooth hurts / thanks. anyway, tell me a joke", "joke"),
    ],
)
def test_a_new_request_after_a_reaction_leaves_the_situation(script, act):
    chat = Chat()
    chat.play(script)
    assert chat.state.thread.act == act


def test_a_correction_replaces_the_situation_and_its_memory():
    chat = Chat()
    chat.play("폰이 고장 났어 / 아니 폰이 고장 난 게 아니라 너무 외롭다고")
    assert chat.state.thread.situation == "lonely"
    assert all(event.situation != "phone-broke" for event in chat.state.memory.events)
