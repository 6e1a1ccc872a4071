"""Transactions on SQLite or PostgreSQL. All that differs between the two is in this file."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import ReadWriteLock, Timeout
from sqlalchemy import (
    JSON,
    URL,
    Connection,
    Engine,
    Select,
    Table,
    cast,
    create_engine,
    event,
    exc,
    func,
    literal,
    make_url,
    select,
    true,
)
from sqlalchemy.dialects import postgresql, sqlite

from textkin.errors import DamagedFile, InvalidValue, Remedy, TextkinError, import_extra
from textkin.files import draft_in, locked

CONNECTIONS = 8
STALL_SECONDS = 30

_MIGRATION_LOCK = int.from_bytes(b"textkin")
_SERVING_LOCK = _MIGRATION_LOCK + 1
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",
    "cache_size = -32000",
    "temp_store = MEMORY",
    "wal_autocheckpoint = 10000",
)
_LIBPQ_DEFAULTS = {"connect_timeout": "5", "tcp_user_timeout": "10000", "keepalives_idle": "10"}


class DatabaseUnavailable(TextkinError):
    """The database cannot be reached, read or written."""


def sqlite_url(path: Path) -> URL:
    """Return the URL of an SQLite file."""
    return URL.create("sqlite", database=str(path.absolute()))


def database_url(text: str) -> URL:
    """Check a URL that an operator wrote. It may hold a password, so no error repeats it."""
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() in ("postgres", "postgresql"):
        import_extra("psycopg", extra="postgres")
        return url.set(drivername="postgresql+psycopg", query={**_LIBPQ_DEFAULTS, **url.query})
    if url and url.drivername == "sqlite" and url.database and url.database != ":memory:":
        return sqlite_url(Path(url.database))
    raise InvalidValue(
        "The database's address is not a PostgreSQL or SQLite URL",
        Remedy("write it like postgresql://user:password@host/name", "database"),
    )


class Database:
    """A pool of connections, which errors call `name`; as a context manager it closes them."""

    def __init__(self, url: URL, *, name: str = "") -> None:
        self.file = Path(url.database or "") if url.drivername == "sqlite" else None
        self.name = name or str(self.file or url.set(drivername="postgresql", query={}))
        self._engine = _sqlite_engine(url) if self.file else _postgresql_engine(url)

    def __enter__(self) -> "Database":
        return self

    def __exit__(self, *error: object) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """See the database as it is at one moment."""
        with self._failures_named(), self._engine.connect() as connection:
            if self.file:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Change all or nothing. Select `with_for_update` the rows that a change depends on."""
        with self._failures_named(), self._engine.begin() as connection:
            if self.file:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def migrate(self) -> None:
        """Create the tables or bring them up to date, one server at a time."""
        from alembic import command, config, util

        if self.file and not self.file.exists():
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _create(self.file)
        with self.writing() as connection:
            if not self.file:
                connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", "textkin.server:migrations")
            try:
                command.upgrade(settings, "head")
            except util.CommandError as error:
                raise DamagedFile(
                    f"{self.name} was written by a newer textkin or by another program",
                    "upgrade textkin, or give another one",
                ) from error

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Keep `alone` out, from any process, until the block or this process ends."""
        if self.file:
            with closing(_serving_lock(self.file)) as lock, lock.read_lock():
                yield
            return

        # On every connection, so that the mark comes back after the database restarts.
        @event.listens_for(self._engine, "connect")
        def mark(connection: Any, _: object) -> None:
            connection.execute("SELECT pg_advisory_lock_shared(%s)", [_SERVING_LOCK])
            connection.commit()

        self._engine.dispose()
        with suppress(DatabaseUnavailable), self.reading():
            pass
        yield

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keep servers from starting, or refuse if one is running."""
        refusal = InvalidValue(f"A server is running on {self.name}", "stop it first")
        if self.file:
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(_serving_lock(self.file)) as lock:
                try:
                    lock.acquire_write(blocking=False)
                except Timeout:
                    raise refusal from None
                yield
            return
        with self._failures_named(), self._engine.connect() as connection:
            connection.detach()  # Closing it then ends the lock.
            if not connection.scalar(select(func.pg_try_advisory_lock(_SERVING_LOCK))):
                raise refusal
            connection.commit()
            yield

    def is_damaged(self) -> bool:
        """Whether an SQLite file is empty or fails its own check. PostgreSQL sees to its own."""
        if not self.file or not self.file.exists():
            return False
        try:
            with closing(sqlite3.connect(self.file)) as connection:
                sound = connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
        except sqlite3.OperationalError:  # It is busy or out of reach, which a later step says.
            return False
        except (sqlite3.DatabaseError, UnicodeError):
            return True
        return not sound or not self.file.stat().st_size

    def files(self) -> list[Path]:
        """Return an SQLite database's journals and lock, and then its own file."""
        endings = ("-wal", "-shm", "-journal", "-servers", "") if self.file else ()
        return [Path(f"{self.file and self.file.resolve()}{ending}") for ending in endings]

    def empty_journal(self) -> None:
        """Drop the old copies of erased rows that SQLite keeps in its write-ahead log."""
        if self.file:
            with self._failures_named(), self._engine.connect() as connection:
                # Waiting for a long reader, such as a backup, would hold up every writer.
                patience = connection.exec_driver_sql("PRAGMA busy_timeout").scalar()
                connection.exec_driver_sql("PRAGMA busy_timeout = 50")
                try:
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout = {patience}")

    @contextmanager
    def _failures_named(self) -> Iterator[None]:
        try:
            yield
        except exc.DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise DatabaseUnavailable(
                f"{self.name} cannot be used ({cause})",
                "check that it is a textkin database, that it is reachable and that it has space",
            ) from None


def insert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """Start an INSERT that can take an ON CONFLICT clause."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def listed(connection: Connection, texts: Iterable[str]) -> Select[Any]:
    """Select any number of strings as the column ``value``, sending them as one parameter."""
    array = literal(json.dumps(list(texts), ensure_ascii=False))
    if connection.dialect.name == "sqlite":
        rows = func.json_each(array)
    else:
        rows = func.json_array_elements_text(cast(array, JSON))
    # Without a WHERE, SQLite takes the ON of a following ON CONFLICT for a join's.
    return select(rows.table_valued("value").c.value).where(true())


def _create(file: Path) -> None:
    """Make a database that is never seen at zero bytes, which is a sign of damage."""
    with locked(file), draft_in(file.parent) as draft:
        if not file.exists():
            draft.touch(mode=0o600)
            with closing(sqlite3.connect(draft)) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
            draft.replace(file.resolve())


def _serving_lock(file: Path) -> ReadWriteLock:
    path = Path(f"{file.resolve()}-servers")
    if not path.exists():  # Closing it again would end a lock that this process has on it.
        path.touch(mode=0o600)
    return ReadWriteLock(path, is_singleton=False)


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(
        url,
        pool_size=CONNECTIONS,
        pool_use_lifo=True,  # A write empties the page cache of every other connection.
        hide_parameters=True,
        connect_args={"timeout": 10, "isolation_level": None},
    )

    @event.listens_for(engine, "do_connect")
    def refuse_if_empty(*_: object) -> None:
        file = Path(url.database or "")
        if file.exists() and not file.stat().st_size:
            raise DatabaseUnavailable(
                f"{file} is empty, so whatever it held is lost",
                "restore a backup",
                "delete it to begin anew",
            )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql_engine(url: URL) -> Engine:
    engine = create_engine(
        url,
        pool_size=CONNECTIONS,
        pool_pre_ping=True,
        hide_parameters=True,
        isolation_level="READ COMMITTED",
        connect_args={"client_encoding": "utf8"},
    )

    # A machine that froze or lost power in a transaction would keep its locks for hours, and the
    # writers of every other server would queue behind them.
    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute(f"SET idle_in_transaction_session_timeout = '{STALL_SECONDS}s'")
        connection.commit()

    return engine
