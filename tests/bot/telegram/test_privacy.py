"""Each command does what it says and says what it did, in groups too."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from maltu.bot.keeping import Place
from maltu.bot.store.database import inbox, waiting
from tests.bot.telegram.bot_api import user

GROUP, USER, AT = -5, 3, "@lenna_test_bot"


@pytest.fixture
def kept(api, serving, database_url):
    """Runs the service. What it yields gives the chats where the user has a record, once nothing is waiting."""

    @asynccontextmanager
    async def serve():
        async with serving(database_url=database_url) as service:
            store = service.engine.store

            async def chats():
                await api.until(lambda: not waiting_in(store))
                return [chat for chat in (USER, GROUP) if store.load(Place(api.me["id"], chat, USER))]

            yield chats

    return serve


def waiting_in(store):
    with store.database.engine.connect() as connection:
        return connection.execute(inbox.select().where(waiting)).all()


async def test_a_groups_forget_says_that_it_reaches_only_the_group(api, kept):
    async with kept() as chats:
        await api.agree(USER), await api.agree(GROUP, USER)
        question = await api.ask(GROUP, "/forget", USER)
        api.press(question, sender=USER)
        texts = [question["text"], (await api.next_sent(GROUP))["text"]]
        texts += [(await api.ask(GROUP, command, USER))["text"] for command in ("/forget", f"/consent{AT} no")]
        assert all("이 그룹" in text and "모두" not in text for text in texts)
        assert await chats() == [USER]


@pytest.mark.parametrize("command", ["/forget", "/consent no"])
async def test_a_group_record_is_owned_up_to_in_private_and_erased_only_when_asked(api, kept, command):
    async with kept() as chats:
        await api.agree(GROUP, USER)
        assert "그룹" in (await api.ask(USER, "/privacy"))["text"]
        question = await api.ask(USER, command)
        assert "그룹" in question["text"]
        api.press(question, 1)
        await api.next_sent(USER)
        assert await chats() == [GROUP]
        api.press(question)
        assert "모두 지웠" in (await api.next_sent(USER))["text"]
        assert await chats() == []


@pytest.mark.parametrize("ahead", [[], ["/help"]], ids=["being answered", "queued"])
async def test_a_consent_waiting_in_a_group_does_not_outlive_a_private_forget(api, kept, ahead):
    held, released = asyncio.Event(), asyncio.Event()

    async def hold_the_group(method, parameters):
        if method == "sendMessage" and parameters["chat_id"] == GROUP:
            held.set()
            await released.wait()

    async with kept() as chats:
        await api.agree(USER)
        api.interfere = hold_the_group
        for text in ahead:
            api.say(GROUP, text, 4)
        api.say(GROUP, f"/consent{AT} yes", USER)
        await held.wait()
        await api.ask(USER, "/forget yes")
        released.set()
        await api.until(lambda: api.sent[GROUP])
        assert await chats() == []
        await api.agree(GROUP, USER)
        assert await chats() == [GROUP]


async def test_the_guess_is_not_posted_to_a_group(api, serving):
    async with serving():
        await api.agree(USER), await api.agree(GROUP, USER)
        assert "짐작" in (await api.ask(USER, "/relationship"))["text"]
        assert (await api.ask(GROUP, "/relationship", USER))["text"] == "어떤 사이로 대할까요?"


@pytest.mark.parametrize("command", ["/start", "/privacy"])
@pytest.mark.parametrize(("language", "period"), [("ko", "45일"), ("en", "45 days")])
async def test_the_retention_period_is_stated(api, serving, command, language, period):
    async with serving(retention_days=45):
        assert period in (await api.ask(USER, command, **{"from": user(USER, language)}))["text"]
