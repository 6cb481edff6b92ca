"""The tables, and opening them with the right key."""

import sqlite3
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError
from sqlalchemy.schema import CreateColumn, CreateIndex, CreateTable

from maltu.bot.store.cipher import Cipher, find_secret
from maltu.errors import MaltuError
from maltu.settings import Settings

_SCHEMA_LOCK = int.from_bytes(b"maltu")
_SEAL = b"seal"
_LOCK_MILLISECONDS, _SCRUB_MILLISECONDS = 30_000, 100
_DAMAGE = {"SQLITE_CORRUPT", "SQLITE_CORRUPT_INDEX", "XX001", "XX002"}  # SQLite's codes, then PostgreSQL's
_tables = sql.MetaData()

# One sealed value, which only the right key and a new enough version can open.
seals = sql.Table(
    "maltu_seal",
    _tables,
    sql.Column("name", sql.LargeBinary, primary_key=True),
    sql.Column("body", sql.LargeBinary, nullable=False),
)
records = sql.Table(
    "maltu_records",
    _tables,
    sql.Column("chat", sql.LargeBinary, primary_key=True),
    sql.Column("person", sql.LargeBinary, primary_key=True, index=True),
    sql.Column("body", sql.LargeBinary, nullable=False),
    sql.Column("day", sql.Integer, nullable=False),  # of the last use; a finer time would tell who wrote when
    sql.Column("owner", sql.LargeBinary),  # a keyed hash of the bot; 0.1.0 wrote none
)
# How long each bot keeps its records, as it was last set.
owners = sql.Table(
    "maltu_owners",
    _tables,
    sql.Column("owner", sql.LargeBinary, primary_key=True),
    sql.Column("days", sql.Integer, nullable=False),
)
# Once an update is answered only its id stays, to recognise a redelivery.
inbox = sql.Table(
    "maltu_inbox",
    _tables,
    sql.Column("bot", sql.BigInteger, primary_key=True),
    sql.Column("id", sql.BigInteger, primary_key=True),
    sql.Column("chat", sql.LargeBinary),
    sql.Column("person", sql.LargeBinary),
    sql.Column("body", sql.LargeBinary),
    sql.Column("attempts", sql.Integer, nullable=False, server_default="0"),
    sql.Column("day", sql.Integer, nullable=False),
)
# The last day whose idle records have been gone through.
sweeps = sql.Table("maltu_sweeps", _tables, sql.Column("day", sql.Integer, primary_key=True, autoincrement=False))
ANSWERED = {"chat": None, "person": None, "body": None}
waiting = inbox.c.chat.is_not(None)
sql.Index("maltu_inbox_waiting", inbox.c.chat, inbox.c.id, sqlite_where=waiting, postgresql_where=waiting)


class DamagedDatabaseError(MaltuError, SQLAlchemyError):
    """The service waits it out like any failure of the database, and so blames no user's message or record."""

    def __init__(self) -> None:
        super().__init__("The database is damaged; stop Maltu and restore a backup, or move it away to start afresh.")


def _name_damage(context: sql.engine.ExceptionContext) -> None:
    error = context.original_exception
    if getattr(error, "sqlite_errorname", getattr(error, "sqlstate", None)) in _DAMAGE:
        raise DamagedDatabaseError


def _tune_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON")


def _sqlite_engine(url: sql.URL) -> sql.Engine:
    if not url.database or url.database == ":memory:":
        raise MaltuError("MALTU_DATABASE_URL names no file; write it like sqlite:////var/lib/maltu/maltu.db.")
    path = Path(url.database)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    engine = sql.create_engine(url, hide_parameters=True, connect_args={"timeout": _LOCK_MILLISECONDS / 1000})
    sql.event.listen(engine, "connect", _tune_sqlite)
    return engine


def _postgres_engine(url: sql.URL) -> sql.Engine:
    try:
        return sql.create_engine(
            url.set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_pre_ping=True,
            connect_args={"connect_timeout": 10},
        )
    except ImportError:
        raise MaltuError("PostgreSQL needs its driver; install it with: pip install 'maltu[postgres]'.") from None


def _engine(settings: Settings) -> sql.Engine:
    if settings.database_url is None:
        return _sqlite_engine(sql.URL.create("sqlite", database=str(settings.home / "maltu.db")))
    unknown = MaltuError("MALTU_DATABASE_URL is not understood; write it as sqlite:///FILE or postgresql://HOST/NAME.")
    try:
        url = sql.make_url(settings.database_url.get_secret_value())
    except (ArgumentError, ValueError):
        raise unknown from None
    if url.get_backend_name() == "sqlite":
        return _sqlite_engine(url)
    if url.get_backend_name() in ("postgresql", "postgres"):
        return _postgres_engine(url)
    raise unknown


class Database:
    """Refuses a wrong key or a newer format before anything is written."""

    def __init__(self, settings: Settings) -> None:
        self.engine = _engine(settings)
        self.is_postgres = self.engine.dialect.name == "postgresql"
        self.owes_scrub = False
        sql.event.listen(self.engine, "handle_error", _name_damage)
        try:
            with self.engine.begin() as connection:
                self.cipher = self._prepare(connection, settings)
        except DBAPIError as error:
            self.close()
            cause = str(error.orig).partition("\n")[0]
            raise MaltuError(f"Cannot open the database ({cause}); check MALTU_DATABASE_URL and MALTU_HOME.") from None
        except MaltuError:
            self.close()
            raise

    def _prepare(self, connection: sql.Connection, settings: Settings) -> Cipher:
        if self.is_postgres:  # replicas that start together would trip over each other's CREATE TABLE
            connection.execute(sql.select(sql.func.pg_advisory_xact_lock(_SCHEMA_LOCK)))
        connection.execute(CreateTable(seals, if_not_exists=True))
        seal = sql.select(seals.c.body)
        is_new = connection.scalar(seal) is None
        cipher = Cipher(find_secret(settings, create=is_new))
        if is_new:
            for table in records, inbox:
                connection.execute(CreateTable(table, if_not_exists=True))
                for index in table.indexes:
                    connection.execute(CreateIndex(index, if_not_exists=True))
            first = {"name": _SEAL, "body": cipher.seal(b"", _SEAL)}
            connection.execute(self.insert(seals).on_conflict_do_nothing(), first)
        cipher.open(connection.execute(seal).scalar_one(), _SEAL)
        self._add_owners(connection)
        connection.execute(CreateTable(sweeps, if_not_exists=True))
        return cipher

    def _add_owners(self, connection: sql.Connection) -> None:
        """0.1.0 can still use the database afterwards."""
        if sql.inspect(connection).has_table(owners.name):
            return
        # The write takes SQLite's lock, so that of two first runs at once only one alters the table.
        connection.execute(sql.update(seals).values(name=seals.c.name))
        if all(column["name"] != "owner" for column in sql.inspect(connection).get_columns(records.name)):
            column = CreateColumn(records.c.owner).compile(connection)
            connection.exec_driver_sql(f"ALTER TABLE {records.name} ADD COLUMN {column}")
        connection.execute(CreateTable(owners, if_not_exists=True))

    def check(self) -> None:
        """Read all of an SQLite file, to find damage now and not in someone's turn."""
        if not self.is_postgres:
            with self.engine.connect() as connection:
                if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                    raise DamagedDatabaseError

    def insert(self, table: sql.Table) -> postgresql.Insert | sqlite.Insert:
        """An INSERT that can say what to do on a conflict."""
        return postgresql.insert(table) if self.is_postgres else sqlite.insert(table)

    def scrub(self) -> None:
        """Empty SQLite's write-ahead log, where deleted rows would live on.

        Waiting for a reader, such as a backup, would hold up every writer. Then the scrub is owed until a later one.
        """
        if self.is_postgres:
            return
        with self.engine.connect() as connection:
            connection.exec_driver_sql(f"PRAGMA busy_timeout={_SCRUB_MILLISECONDS}")
            try:
                self.owes_scrub = bool(connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar())
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout={_LOCK_MILLISECONDS}")

    def close(self) -> None:
        self.engine.dispose()
