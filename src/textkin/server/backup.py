"""Backups: a gzipped SQLite database, whichever database they come from or go back into.

The checksum of gzip finds damage, and the migrations bring an old backup up to date.
Mailboxes are left out, as they last minutes.
"""

import gzip
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, delete, func, inspect, select

from textkin.errors import DamagedFile, InvalidValue, Remedy
from textkin.files import private_file, scratch_folder
from textkin.server.accounts import DamagedVocabulary, unpack
from textkin.server.database import Database, DatabaseUnavailable, sqlite_url
from textkin.server.tables import accounts, totals, words

_KEPT = (totals, accounts, words)
_REPLACE = Remedy("erase what is there and restore the backup", "replace")


def back_up(database: Database, path: Path, *, force: bool = False) -> int:
    """Save the database as it is at one moment, while servers run; return how many accounts.

    A damaged one is refused, so that it never takes the place of a sound backup. Without `force`,
    nor does one with no accounts take the place of a backup with some.
    """
    if path.resolve() in database.files():
        raise InvalidValue(f"{path} is part of the database itself", "give the backup another name")
    if database.is_damaged():
        raise DamagedFile(f"{database.name} is damaged", "restore an earlier backup")
    if not _has_tables(database):
        raise InvalidValue(
            f"{database.name} holds no textkin server's data",
            Remedy("give the server's folder", "data"),
            Remedy("its database", "database"),
        )
    database.migrate()
    with private_file(path) as stream, _scratch_file(path.parent) as plain:
        with Database(sqlite_url(plain)) as copy:
            copy.migrate()
            with copy.writing() as target, database.reading() as source:
                saved = _copy(source, target)
                _check_vocabularies(target, database.name)
        if not saved and not force and (earlier := _accounts_in(path)):
            raise InvalidValue(
                f"{database.name} has no accounts, and {path} has {earlier:,} that would be lost",
                "give the backup another name",
                Remedy("replace it", "force"),
            )
        with plain.open("rb") as unpacked, gzip.GzipFile("", "wb", 1, stream, 0) as packed:
            shutil.copyfileobj(unpacked, packed)
    return saved


def restore(database: Database, path: Path, *, replace: bool = False) -> int:
    """Put back a backup, all or nothing, while no server runs; return how many accounts."""
    with _scratch_file(None) as plain, _opened_backup(path, plain) as copy, database.alone():
        if not database.file or not database.is_damaged():
            return _fill(database, copy, replace=replace)
        if not replace and database.file.stat().st_size:
            raise DamagedFile(f"{database.name} is damaged", _REPLACE)
        *journals, _, file = database.files()
        with _scratch_file(file.parent) as fresh:
            with Database(sqlite_url(fresh)) as new:
                restored = _fill(new, copy, replace=False)
            for journal in journals:
                journal.unlink(missing_ok=True)
            fresh.replace(file)
        return restored


def _fill(database: Database, copy: Database, *, replace: bool) -> int:
    database.migrate()
    with copy.reading() as source, database.writing() as target:
        target.execute(select(totals).with_for_update())
        if not replace and (present := _count_accounts(target)):
            raise InvalidValue(f"{database.name} already has accounts ({present})", _REPLACE)
        for table in _KEPT:
            target.execute(delete(table))
        return _copy(source, target)


def _accounts_in(path: Path) -> int:
    if path.is_file():
        with (
            suppress(DamagedFile),
            _scratch_file(path.parent) as plain,
            _opened_backup(path, plain) as copy,
            copy.reading() as connection,
        ):
            return _count_accounts(connection)
    return 0


def _check_vocabularies(connection: Connection, name: str) -> None:
    try:
        for stored in connection.scalars(select(accounts.c.vocabulary)):
            unpack(stored)
    except DamagedVocabulary:
        raise DamagedFile(
            f"{name} holds a damaged vocabulary",
            "restore an earlier backup",
            "restart the server, which erases that account",
        ) from None


@contextmanager
def _scratch_file(folder: Path | None) -> Iterator[Path]:
    with scratch_folder(folder) as scratch:
        yield scratch / "backup.sqlite"


@contextmanager
def _opened_backup(path: Path, plain: Path) -> Iterator[Database]:
    with Database(sqlite_url(plain), name=str(path)) as copy:
        try:
            with gzip.open(path) as packed, plain.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            is_backup = _has_tables(copy)
        except (gzip.BadGzipFile, EOFError, zlib.error, DatabaseUnavailable):
            is_backup = False
        if not is_backup:
            raise DamagedFile(f"{path} is damaged or is not a textkin backup", "give another one")
        copy.migrate()
        yield copy


def _has_tables(database: Database) -> bool:
    if database.file and not database.file.exists():
        return False
    with database.reading() as connection:
        return inspect(connection).has_table(totals.name)


def _copy(source: Connection, target: Connection) -> int:
    for table in _KEPT:
        rows = source.execute(select(table).execution_options(yield_per=500))
        for part in rows.mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in part])
    return _count_accounts(target)


def _count_accounts(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(accounts)).scalar_one()
