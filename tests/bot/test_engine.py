from concurrent.futures import ThreadPoolExecutor

import pytest

from maltu import Engine, MaltuError, Reply, Settings, Turn
from maltu.bot.keeping import InMemory, Place
from maltu.bot.messages import Incoming
from maltu.models.relationship.bundle import DEFAULT_BUNDLE
from tests.bot.telegram.processes import CLIENT, FRIEND, SECRET_KEY

FORMAL, POLITE, CASUAL = "배송을 시작했습니다.", "배송을 시작했어요.", "배송을 시작했어."


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path, secret_key=SECRET_KEY)


@pytest.fixture(params=[False, True], ids=["memory", "stored"])
def engine(request, settings):
    with Engine(settings, persistent=request.param) as engine:
        yield engine


def tell(engine, chat, texts):
    for text in texts:
        engine.read(chat, text)


def test_text_is_restyled_for_each_chat(engine):
    tell(engine, "friend", FRIEND)
    tell(engine, "client", CLIENT)
    tell(engine, "newcomer", ["3"])
    assert [engine.restyle(chat, FORMAL) for chat in ("friend", "client", "newcomer")] == [CASUAL, FORMAL, FORMAL]
    assert [engine.restyle(chat, CASUAL) for chat in ("newcomer", "unknown")] == [POLITE, CASUAL]


def test_commands_change_the_chat_and_forgetting_undoes_it(engine):
    for forget in lambda: engine.forget(1), lambda: engine.command(1, "/forget yes"):
        assert engine.command(1, "/register casual").text
        assert engine.restyle(1, FORMAL) == CASUAL
        forget()
        assert engine.restyle(1, FORMAL) == FORMAL


def test_threads_lose_no_turn(engine):
    with ThreadPoolExecutor(4) as pool:
        turns = list(pool.map(lambda number: engine.respond(number % 2, FRIEND[number % 4]), range(40)))
    assert sorted(turn.reading.features["messages"] for turn in turns) == sorted([*range(1, 21)] * 2)


def test_a_new_model_keeps_conversations_and_a_bad_one_is_refused(engine, tmp_path):
    tell(engine, 1, FRIEND)
    with pytest.raises(MaltuError):
        engine.load_model(tmp_path / "missing.maltu")
    engine.load_model(DEFAULT_BUNDLE)
    assert engine.respond(1, "떡볶이").reading.register == "casual"


def test_a_persistent_engine_remembers_under_its_own_name(settings):
    with Engine(settings, persistent=True, name="shop") as engine:
        tell(engine, 1, FRIEND)
    with Engine(settings, persistent=True, name="shop") as same, Engine(settings, persistent=True) as other:
        assert (same.restyle(1, FORMAL), other.restyle(1, FORMAL)) == (CASUAL, FORMAL)


def test_many_messages_are_answered_in_order(engine):
    turns = list(engine.respond_many([(1, text, None) for text in FRIEND]))
    assert [turn.reading.features["messages"] for turn in turns] == [1, 2, 3, 4]
    assert all(isinstance(turn, Turn) and isinstance(turn.reply, Reply) for turn in turns)


@pytest.mark.parametrize("agreed", [True, False])
@pytest.mark.parametrize("text", ["죽고 싶어", "영원히 잠들고 싶다"])  # by rule, and by the model alone
def test_the_safety_verdict_is_the_same_on_every_path(settings, agreed, text):
    engine, words = Engine(settings, presume_consent=agreed), text.split()
    paths = [
        [Incoming(text)],
        *([Incoming(f"{command}{text}", is_command=True)] for command in ("/", "/help ", "/why ", "/nosuch ")),
        [Incoming(word) for word in words],
        [Incoming(text), Incoming("아 몰라 그냥 친구랑 밥이나 먹고 영화 보러 가야겠다")],
    ]
    replies = [engine.answer(engine.hear(Place(1, 2, 2), messages, InMemory())).text for messages in paths]
    assert ["109" in reply for reply in replies] == [True] * len(paths)


@pytest.mark.parametrize(
    ("before", "alarms"),
    [
        (["아무리 해도 희망이 안 보여", "나는 다 망친 사람이야"], True),
        (["종일 창고 정리했어", "팔이 뻐근하네"], False),
        ([], False),
    ],
)
def test_a_wish_to_rest_is_a_sign_after_despair_only(engine, before, alarms):
    for text in before:
        engine.read(1, text)
    assert engine.read(1, "이제 그만 쉬고 싶다").crisis == alarms


def test_a_commands_own_keyword_is_no_alarm(engine):
    assert engine.command(1, "/adult off") == engine.command(2, "/adult no")


def test_a_stranger_has_no_record_until_they_agree(settings):
    with Engine(settings, persistent=True, presume_consent=False) as engine:
        place = Place(1, 2, 2)
        assert engine.turn(place, Incoming(FRIEND[0]))[1] is None
        assert engine.command(place, "/help").text
        assert engine.find(place) is None
        engine.command(place, "/consent yes")
        assert engine.read(place, FRIEND[0]).features["messages"] == 1
