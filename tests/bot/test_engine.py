from concurrent.futures import ThreadPoolExecutor

import pytest

from maltu import Engine, MaltuError
from maltu.models.relationship.bundle import DEFAULT_BUNDLE
from maltu.settings import Settings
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
