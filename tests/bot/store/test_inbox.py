from contextlib import closing

import pytest
import sqlalchemy as sql

from maltu import MaltuError
from maltu.bot.conversation import Conversation
from maltu.bot.keeping import Place
from maltu.bot.store import database
from maltu.bot.store.inbox import PAGE, Entry, Inbox, InboxError
from maltu.bot.store.records import Change
from tests.bot.telegram.processes import open_store

BOT = 7


@pytest.fixture
def store(tmp_path, database_url):
    with open_store(tmp_path, database_url) as store:
        yield store


@pytest.fixture
def inbox(store):
    with closing(Inbox(store, BOT)) as inbox:
        yield inbox


async def test_updates_come_back_in_order_a_page_at_a_time(store, inbox):
    key = store.key(Place(BOT, 1, 1))
    await inbox.add([Entry(number, key, b"%d" % number) for number in reversed(range(PAGE + 5))])
    assert [inbox.open(row) for row in await inbox.take(key.chat)] == [b"%d" % number for number in range(PAGE)]
    assert await inbox.backlog(10) == {key.chat: PAGE + 5}


async def test_an_answered_update_leaves_only_its_id_and_is_not_taken_again(store, inbox):
    key = store.key(Place(BOT, 1, 1))
    await inbox.add([Entry(900, key, b"words")])
    await inbox.take(key.chat)
    await inbox.finish(
        key.chat, [900], Change(key, store.seal(key, Conversation(consented=True)), True, store.owner(1))
    )
    with store.database.engine.connect() as connection:
        assert connection.execute(sql.select(database.inbox)).one()[:5] == (BOT, 900, None, None, None)

    await inbox.add([Entry(900, key, b"words"), Entry(12, key, b"a lower id, as after a quiet week")])
    [row] = await inbox.take(key.chat)
    assert row.id == 12
    assert store.open(key, row.record).consented


async def test_an_update_stays_when_its_change_cannot_be_written(store, inbox):
    key = store.key(Place(BOT, 1, 1))
    await inbox.add([Entry(1, key, b"words")])
    await inbox.take(key.chat)
    with pytest.raises(InboxError):
        await inbox.finish(key.chat, [1], Change(key, None, True, store.owner(1)))
    assert await inbox.backlog(10) == {key.chat: 1}


async def test_two_bots_in_one_database_do_not_see_each_others_updates(store, inbox):
    await inbox.add([Entry(1, store.key(Place(BOT, 1, 1)), b"words")])
    with closing(Inbox(store, BOT + 1)) as other:
        assert await other.backlog(10) == {}


async def test_sqlite_is_served_by_one_process(tmp_path):
    with open_store(tmp_path) as store, closing(Inbox(store, BOT)), pytest.raises(MaltuError, match="already"):
        Inbox(store, BOT)


async def test_a_chat_passes_to_another_replica_when_its_connection_dies(tmp_path, postgres_url):
    with open_store(tmp_path, postgres_url) as store, closing(Inbox(store, BOT)) as a, closing(Inbox(store, BOT)) as b:
        key = store.key(Place(BOT, 1, 1))
        await b.add([Entry(1, key, b"words")])
        assert (len(await a.take(key.chat)), len(await b.take(key.chat))) == (1, 0)

        with store.database.engine.connect() as connection:
            connection.exec_driver_sql(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks JOIN pg_database ON database = pg_database.oid "
                "WHERE locktype = 'advisory' AND datname = current_database()"
            )
        assert len(await b.take(key.chat)) == 1
        for _ in range(2):  # first on the dead connection, then on a new one without the lock
            with pytest.raises(InboxError):
                await a.finish(key.chat, [1])
        await b.finish(key.chat, [1])
        assert await b.take(key.chat) == []

        await b.add([Entry(2, key, b"words")])
        assert len(await a.take(key.chat)) == 1
