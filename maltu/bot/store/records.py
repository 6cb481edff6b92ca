"""One sealed conversation per bot, chat and user."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec
import sqlalchemy as sql

from maltu.bot.conversation import Conversation
from maltu.bot.keeping import TERMINAL, Place
from maltu.bot.safety.state import CHECK_IN_DAYS
from maltu.bot.store.database import ANSWERED, Database, inbox, owners, records, sweeps, waiting
from maltu.errors import UnreadableError
from maltu.models.concern import ConcernState
from maltu.settings import Settings

_DAY_SECONDS = 86_400
_REDELIVERY_DAYS = 2  # Telegram gives up on an update after one
_SCRUB_SECONDS = 60

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Conversation).decode
_at_key = (records.c.chat == sql.bindparam("at_chat")) & (records.c.person == sql.bindparam("at_person"))
_SELECT = sql.select(records.c.body).where(_at_key)
_UPDATE = sql.update(records).where(_at_key)


def today() -> int:
    return int(time.time()) // _DAY_SECONDS


class Key(NamedTuple):
    """Keyed hashes of (bot, chat) and (bot, user)."""

    chat: bytes
    person: bytes


class Change(NamedTuple):
    key: Key
    sealed: bytes
    is_new: bool  # otherwise it is only updated, so a turn under way cannot bring back an erased record
    owner: bytes


def _queued_elsewhere(key: Key, before: int | None) -> sql.ColumnElement[bool]:
    theirs = waiting & (inbox.c.person == key.person) & (inbox.c.chat != key.chat)
    return theirs if before is None else theirs & (inbox.c.id < before)


class Store:
    """A `Keeper` that threads can share. Two turns of one conversation must not overlap; that is up to the caller."""

    def __init__(self, settings: Settings) -> None:
        self.database = Database(settings)
        self._cipher = self.database.cipher
        self._retention_days = settings.retention_days
        self._insert = self.database.insert(records).on_conflict_do_nothing()
        self._owners: dict[str | int, bytes] = {}
        self._expired_on, self._next_scrub = today(), 0.0

    def owner(self, bot: str | int) -> bytes:
        """What marks a bot's records. Its first use puts this retention on them, and on no other bot's."""
        if bot not in self._owners:
            owner = self._cipher.digest("owner", bot)
            setting = self.database.insert(owners).values(owner=owner, days=self._retention_days)
            with self.database.engine.begin() as connection:
                connection.execute(
                    setting.on_conflict_do_update(index_elements=["owner"], set_={"days": self._retention_days})
                )
            self.expire()
            self._owners[bot] = owner
        return self._owners[bot]

    def change(self, place: Place, conversation: Conversation, *, is_new: bool) -> Change:
        key = self.key(place)
        return Change(key, self.seal(key, conversation), is_new, self.owner(place.bot))

    def key(self, place: Place) -> Key:
        bot, chat, user = place
        return Key(self._cipher.digest("chat", bot, chat), self._cipher.digest("person", bot, user))

    def seal(self, key: Key, conversation: Conversation) -> bytes:
        return self._cipher.seal(_encode(conversation), key.chat + key.person)

    def open(self, key: Key, sealed: bytes) -> Conversation:
        try:
            return _decode(self._cipher.open(sealed, key.chat + key.person))
        except msgspec.DecodeError:
            raise UnreadableError(
                "A stored conversation does not fit this version; upgrade Maltu to read it."
            ) from None

    def load(self, place: Place) -> Conversation | None:
        self.owner(place.bot)
        key = self.key(place)
        with self.database.engine.connect() as connection:
            sealed = connection.scalar(_SELECT, {"at_chat": key.chat, "at_person": key.person})
        return None if sealed is None else self.open(key, sealed)

    def write(self, connection: sql.Connection, changes: Sequence[Change]) -> None:
        """Write within the caller's transaction."""
        day = today()
        if new := [
            {**key._asdict(), "body": body, "day": day, "owner": owner}
            for key, body, is_new, owner in changes
            if is_new
        ]:
            connection.execute(self._insert, new)
        if known := [
            {"at_chat": key.chat, "at_person": key.person, "body": body, "day": day, "owner": owner}
            for key, body, is_new, owner in changes
            if not is_new
        ]:
            connection.execute(_UPDATE, known)

    def save(self, place: Place, conversation: Conversation, *, is_new: bool) -> None:
        change = self.change(place, conversation, is_new=is_new)
        with self.database.engine.begin() as connection:
            self.write(connection, [change])
        if self._expired_on != today():
            self.expire()
        elif self.database.owes_scrub and time.monotonic() > self._next_scrub:
            self._next_scrub = time.monotonic() + _SCRUB_SECONDS
            self.database.scrub()

    def keeps_elsewhere(self, place: Place, before: int | None = None) -> bool:
        key = self.key(place)
        stored = sql.exists().where(records.c.person == key.person, records.c.chat != key.chat)
        with self.database.engine.connect() as connection:
            return place.is_private and bool(
                connection.scalar(sql.select(stored | sql.exists().where(_queued_elsewhere(key, before))))
            )

    def erase(self, place: Place, *, leaving: Conversation | None = None, before: int | None = None) -> None:
        """What the user has waiting in other chats goes too, up to the update `before`: it could hold a consent."""
        key, owner = self.key(place), self.owner(place.bot)
        erased = sql.delete(records).where(records.c.person == key.person).returning(records.c.chat)
        if not place.is_private:
            erased = erased.where(records.c.chat == key.chat)
        with self.database.engine.begin() as connection:
            if place.is_private:  # first, so that a turn which is being committed is waited for, and its record seen
                connection.execute(sql.update(inbox).where(_queued_elsewhere(key, before)).values(ANSWERED))
            keys = {key, *(Key(chat, key.person) for chat in connection.scalars(erased))}
            if leaving:
                self.write(connection, [Change(each, self.seal(each, leaving), True, owner) for each in keys])
        self.database.scrub()

    def move(self, bot: int, old_chat: int, new_chat: int) -> None:
        """Follow a group that has a new id."""
        old, new = (self.key(Place(bot, chat, 0)).chat for chat in (old_chat, new_chat))
        owner, cipher = self.owner(bot), self._cipher
        taken = sql.delete(records).where(records.c.chat == old).returning(records.c.person, records.c.body)
        with self.database.engine.begin() as connection:
            moved = [
                Change(Key(new, person), cipher.seal(cipher.open(body, old + person), new + person), True, owner)
                for person, body in connection.execute(taken).all()
            ]
            self.write(connection, moved)

    def expire(self) -> None:
        """Delete idle records, and the ids of updates that can no longer be delivered again.

        A record of 0.1.0 has no owner until it is next used. It gets the longest retention of any bot but the terminal.
        """
        its_owners = sql.select(owners.c.days).where(owners.c.owner == records.c.owner)
        longest = sql.select(sql.func.max(owners.c.days)).where(
            owners.c.owner != self._cipher.digest("owner", TERMINAL)
        )
        days = sql.func.coalesce(its_owners.scalar_subquery(), longest.scalar_subquery())
        self._expired_on = day = today()
        with self.database.engine.begin() as connection:
            connection.execute(sql.delete(records).where(records.c.day + days < day))
            connection.execute(sql.delete(inbox).where(inbox.c.day < day - _REDELIVERY_DAYS))
            self._end_follow_ups(connection, day - CHECK_IN_DAYS - 1)
        self.database.scrub()

    def _end_follow_ups(self, connection: sql.Connection, through: int) -> None:
        """Take a crisis out of the records of those who never wrote again. Each idle record is opened once."""
        swept = connection.scalar(sql.select(sql.func.max(sweeps.c.day))) or 0
        if swept >= through:
            return
        idle = sql.select(records.c.chat, records.c.person, records.c.body)
        idle = idle.where(records.c.day > swept, records.c.day <= through).execution_options(yield_per=1000)
        changes = []
        for chat, person, body in connection.execute(idle):
            with suppress(UnreadableError):
                conversation = self.open(Key(chat, person), body)
                if conversation.safety.finding or conversation.concern != ConcernState():
                    conversation.safety.end_care()
                    conversation.concern = ConcernState()
                    sealed = self.seal(Key(chat, person), conversation)
                    changes.append({"at_chat": chat, "at_person": person, "body": sealed})
        if changes:  # unless their users have just come back
            connection.execute(_UPDATE.where(records.c.day <= through), changes)
        connection.execute(sql.delete(sweeps))
        connection.execute(self.database.insert(sweeps).on_conflict_do_nothing(), {"day": through})

    def close(self) -> None:
        self.database.close()


class Staged:
    """A `Keeper` of one record that was read with its update. Its change waits, to be committed with the update."""

    def __init__(self, store: Store, sealed: bytes | None, update: int) -> None:
        self._store, self.sealed, self._update = store, sealed, update
        self.change: Change | None = None

    def load(self, place: Place) -> Conversation | None:
        return None if self.sealed is None else self._store.open(self._store.key(place), self.sealed)

    def save(self, place: Place, conversation: Conversation, *, is_new: bool) -> None:
        if not (is_new and self.sealed):
            self.change = self._store.change(place, conversation, is_new=is_new)
            self.sealed = self.change.sealed

    def erase(self, place: Place, *, leaving: Conversation | None = None) -> None:
        """At once, before the user is told so."""
        self._store.erase(place, leaving=leaving, before=self._update)
        self.sealed = self._store.seal(self._store.key(place), leaving) if leaving else None

    def keeps_elsewhere(self, place: Place) -> bool:
        return self._store.keeps_elsewhere(place, self._update)
