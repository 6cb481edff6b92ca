import shutil
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import sqlalchemy as sql

from maltu import Engine, MaltuError
from maltu.bot.conversation import Conversation
from maltu.bot.keeping import TERMINAL, Place
from maltu.bot.safety import SafetyState
from maltu.bot.store import cipher
from maltu.bot.store.database import owners, records, seals
from maltu.bot.store.records import Store, today
from maltu.settings import Settings
from tests.bot.telegram.processes import SECRET_KEY, open_store

KNOWN = Conversation(consented=True, timezone="Antarctica/Troll")


@pytest.fixture
def store(tmp_path, database_url):
    with open_store(tmp_path, database_url) as store:
        yield store


def execute(store, statement):
    with store.database.engine.begin() as connection:
        result = connection.execute(statement)
        return result.all() if result.returns_rows else None


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_record_belongs_to_one_bot_chat_and_user(store):
    store.save(Place(1, 2, 3), KNOWN, is_new=True)
    assert store.load(Place(1, 2, 3)) == KNOWN
    assert [store.load(Place(*ids)) for ids in ((9, 2, 3), (1, 9, 3), (1, 2, 9), (1, "2", 3))] == [None] * 4


def test_no_id_or_value_is_stored_in_the_clear(store):
    store.save(Place(1, 987654321, 987654321), KNOWN, is_new=True)
    stored = b"".join(execute(store, sql.select(records.c.chat, records.c.person, records.c.body))[0])
    assert not any(plain in stored for plain in (b"Troll", b"987654321", (987654321).to_bytes(4)))


def test_a_record_moved_to_another_user_does_not_open(store):
    with pytest.raises(MaltuError, match="does not open"):
        store.open(store.key(Place(1, 2, 4)), store.seal(store.key(Place(1, 2, 3)), KNOWN))


def test_a_wrong_key_is_refused_and_changes_nothing(store, tmp_path, database_url):
    store.save(Place(1, 2, 3), KNOWN, is_new=True)
    before = execute(store, sql.select(seals)), execute(store, sql.select(records))
    with pytest.raises(MaltuError, match="MALTU_SECRET_KEY"):
        Store(Settings(home=tmp_path, database_url=database_url, secret_key="another key of ample length"))
    assert (execute(store, sql.select(seals)), execute(store, sql.select(records))) == before


def test_a_record_of_a_newer_format_is_refused_and_kept(store, monkeypatch):
    place = Place(1, 2, 3)
    with monkeypatch.context() as newer:
        newer.setattr(cipher, "FORMAT", cipher.FORMAT + 1)
        store.save(place, KNOWN, is_new=True)
    before = execute(store, sql.select(records))
    with pytest.raises(MaltuError, match="newer Maltu"):
        store.load(place)
    store.save(place, Conversation(), is_new=True)
    assert execute(store, sql.select(records)) == before


def test_erasing_covers_every_chat_and_a_late_save_does_not_undo_it(store):
    private, group, other = Place(1, 3, 3), Place(1, -5, 3), Place(1, -5, 4)
    for place in private, group, other:
        store.save(place, KNOWN, is_new=True)
    store.erase(private)
    store.save(group, KNOWN, is_new=False)
    assert [store.load(place) for place in (private, group, other)] == [None, None, KNOWN]


def test_erased_bytes_leave_the_sqlite_files(tmp_path):
    with open_store(tmp_path) as store:
        store.save(Place(1, 2, 3), KNOWN, is_new=True)
        sample = execute(store, sql.select(records.c.body))[0][0][40:72]
        assert sample in on_disk(tmp_path)
        store.erase(Place(1, 2, 3))
        assert sample not in on_disk(tmp_path)


def test_records_follow_a_group_to_its_new_id(store):
    store.save(Place(1, -5, 3), KNOWN, is_new=True)
    store.move(1, -5, -1005)
    assert (store.load(Place(1, -5, 3)), store.load(Place(1, -1005, 3))) == (None, KNOWN)


@pytest.mark.parametrize(("idle_days", "kept"), [(179, True), (181, False)])
def test_idle_records_expire(store, idle_days, kept):
    store.save(Place(1, 2, 3), KNOWN, is_new=True)
    execute(store, sql.update(records).values(day=records.c.day - idle_days))
    store.expire()
    assert (store.load(Place(1, 2, 3)) is not None) == kept


def test_a_crisis_leaves_the_record_of_someone_who_never_writes_again(store, monkeypatch):
    in_crisis = replace(KNOWN, safety=SafetyState(minor=True, finding="self_harm", sure=True, care_turns=6))
    store.save(Place(1, 2, 3), in_crisis, is_new=True)
    store.save(Place(1, 4, 4), KNOWN, is_new=True)
    execute(store, sql.update(records).where(records.c.chat == store.key(Place(1, 4, 4)).chat).values(body=b"damaged"))
    day = today()
    for idle_days, kept in (3, in_crisis), (9, replace(KNOWN, safety=SafetyState(minor=True))):
        monkeypatch.setattr("maltu.bot.store.records.today", lambda days=idle_days: day + days)
        store.expire()
        assert store.load(Place(1, 2, 3)) == kept
    assert execute(store, sql.select(records.c.day)) == [(day,), (day,)]


def test_the_first_run_makes_a_key_apart_from_the_data_and_never_a_second(tmp_path, monkeypatch):
    monkeypatch.setattr(cipher, "user_config_path", lambda name, **_: tmp_path / "config" / name)
    settings = Settings(home=tmp_path / "data", secret_key=None)
    with closing(Store(settings)) as store:
        store.save(Place(1, 2, 3), KNOWN, is_new=True)
    with closing(Store(settings)) as store:
        assert store.load(Place(1, 2, 3)) == KNOWN
    assert cipher.key_file().stat().st_mode & 0o077 == 0
    assert cipher.key_file().read_bytes() not in on_disk(tmp_path / "data")

    cipher.key_file().unlink()
    with pytest.raises(MaltuError, match="key is missing"):
        Store(settings)
    assert not cipher.key_file().exists()


@pytest.mark.parametrize(
    ("settings", "cure"),
    [
        ({"secret_key": "short"}, "16 characters"),
        ({"database_url": "not a url"}, "sqlite:///FILE"),
        ({"database_url": "mysql://127.0.0.1/maltu"}, "sqlite:///FILE"),
        ({"database_url": "sqlite://"}, "names no file"),
    ],
)
def test_bad_settings_name_their_cure(tmp_path, settings, cure):
    with pytest.raises(MaltuError, match=cure):
        Store(Settings(**{"home": tmp_path, "secret_key": SECRET_KEY} | settings))


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (tmp_path / "maltu.db").write_text("my notes\n" * 100)
    with pytest.raises(MaltuError, match="Cannot open the database"):
        open_store(tmp_path)
    assert (tmp_path / "maltu.db").read_text() == "my notes\n" * 100


def test_a_database_of_format_1_still_opens(tmp_path):
    """The file holds one chat, "friend", after the four messages of FRIEND. It is never to be regenerated."""
    shutil.copy(Path(__file__).with_name("format_1.db"), tmp_path / "maltu.db")
    settings = Settings(home=tmp_path, secret_key=SECRET_KEY, retention_days=36_500)
    with Engine(settings, persistent=True) as engine:
        with engine.conversation("friend") as conversation:
            assert conversation.relationship.session.messages == 4
        assert engine.respond("friend", "떡볶이").reading.register == "casual"


def keeping(days, tmp_path, database_url):
    settings = Settings(home=tmp_path, database_url=database_url, secret_key=SECRET_KEY, retention_days=days)
    return closing(Store(settings))


@pytest.mark.parametrize("other", [TERMINAL, "engine", 2])
def test_a_record_expires_only_by_its_own_bots_setting(tmp_path, database_url, other):
    ours, theirs = Place(1, 3, 3), Place(other, 3, 3)
    with keeping(365, tmp_path, database_url) as service, keeping(180, tmp_path, database_url) as neighbour:
        service.save(ours, KNOWN, is_new=True)
        neighbour.save(theirs, KNOWN, is_new=True)
        execute(service, sql.update(records).values(day=records.c.day - 200))
    with keeping(180, tmp_path, database_url) as neighbour:
        assert neighbour.load(theirs) is None
    with keeping(365, tmp_path, database_url) as service:
        assert service.load(ours) == KNOWN
    with keeping(190, tmp_path, database_url) as service:
        assert service.load(ours) is None


def test_a_record_without_an_owner_gets_the_longest_retention_of_a_bot(store, tmp_path, database_url):
    place = Place(1, 3, 3)
    store.save(place, KNOWN, is_new=True)
    execute(store, sql.update(records).values(day=records.c.day - 200))
    execute(store, sql.text(f"DROP TABLE {owners.name}"))
    execute(store, sql.text(f"ALTER TABLE {records.name} DROP COLUMN owner"))
    for bot, days, left in (TERMINAL, 180, 1), (1, 365, 1), (2, 30, 1), (1, 190, 0):
        with keeping(days, tmp_path, database_url) as upgraded:
            upgraded.load(place._replace(bot=bot))
            assert len(execute(upgraded, sql.select(records))) == left


def test_a_long_reader_holds_up_nobody(store):
    store.save(Place(1, 3, 3), KNOWN, is_new=True)
    with store.database.engine.connect() as reader:
        reader.exec_driver_sql("LOCK maltu_records IN ACCESS SHARE MODE" if store.database.is_postgres else "BEGIN")
        reader.execute(sql.select(records)).all()
        start = time.monotonic()
        store.erase(Place(1, 3, 3))
        store.expire()
        store.save(Place(1, 4, 4), KNOWN, is_new=True)
        assert time.monotonic() - start < 20  # one wait for the reader would be 30 s


def test_bytes_erased_under_a_reader_go_once_it_has_finished(tmp_path):
    with open_store(tmp_path) as store:
        store.save(Place(1, 3, 3), KNOWN, is_new=True)
        with closing(sqlite3.connect(tmp_path / "maltu.db")) as reader:
            reader.execute("BEGIN")
            sample = reader.execute("SELECT body FROM maltu_records").fetchone()[0][40:72]
            store.erase(Place(1, 3, 3))
        store.save(Place(1, 4, 4), KNOWN, is_new=True)
        assert sample not in on_disk(tmp_path)


def test_the_documented_backup_restores(tmp_path):
    (copy := tmp_path / "copy").mkdir()
    with open_store(tmp_path) as store, closing(sqlite3.connect(tmp_path / "maltu.db")) as reader:
        store.save(Place(1, 3, 3), KNOWN, is_new=True)
        reader.execute("VACUUM INTO ?", [str(copy / "maltu.db")])
    with open_store(copy) as restored:
        assert restored.load(Place(1, 3, 3)) == KNOWN


@pytest.mark.parametrize("use", [lambda store: store.load(Place(1, 3, 3)), lambda store: store.database.check()])
def test_a_corrupt_database_gets_one_sentence_and_is_left_alone(tmp_path, use):
    with open_store(tmp_path) as store:
        store.save(Place(1, 3, 3), KNOWN, is_new=True)
        ((page,),) = execute(store, sql.text("SELECT rootpage FROM sqlite_master WHERE name = 'maltu_records'"))
    with (tmp_path / "maltu.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(MaltuError, match="damaged; stop Maltu and restore"), open_store(tmp_path) as store:
        use(store)
    assert b"\xff" * 4096 in (tmp_path / "maltu.db").read_bytes()


def test_corruption_that_postgresql_reports_gets_the_same_sentence(tmp_path, postgres_url):
    with open_store(tmp_path, postgres_url) as store, pytest.raises(MaltuError, match="damaged"):
        execute(store, sql.text("DO $$ BEGIN RAISE data_corrupted; END $$"))
