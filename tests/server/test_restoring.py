"""Backups and restores where something is damaged, or a server is in the way."""

from pathlib import Path

import pytest
from sqlalchemy import func, select, update

from tests.servers import serve
from textkin.errors import DamagedFile, InvalidValue
from textkin.server.backup import back_up, restore
from textkin.server.database import Database, DatabaseUnavailable, sqlite_url
from textkin.server.tables import accounts

STORED = Path(__file__).parent.parent / "stored" / "server-1.backup"
DAMAGE = {
    "overwritten": lambda data: b"x" * len(data),
    "cut off": lambda data: data[: len(data) // 2],
    "later pages": lambda data: data[:8192] + b"\xff" * (len(data) - 8192),
}


@pytest.fixture
def file(tmp_path):
    with Database(sqlite_url(tmp_path / "state.sqlite")) as database:
        restore(database, STORED)
    return tmp_path / "state.sqlite"


def count(file):
    with Database(sqlite_url(file)) as database, database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(accounts))


@pytest.mark.parametrize("spoil", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_database_is_not_saved_but_can_be_replaced(file, spoil):
    file.write_bytes(spoilt := spoil(file.read_bytes()))
    with Database(sqlite_url(file)) as database:
        with pytest.raises(DamagedFile):
            back_up(database, file.with_name("copy"))
        with pytest.raises(DamagedFile):
            restore(database, STORED)
        assert file.read_bytes() == spoilt
        assert restore(database, STORED, replace=True) == 6
    assert count(file) == 6
    assert not file.stat().st_mode & 0o077


def test_an_empty_database_file_is_not_a_new_server(file, cli):
    file.write_bytes(b"")
    with Database(sqlite_url(file)) as database, pytest.raises(DatabaseUnavailable, match="empty"):
        database.migrate()
    refusal = cli("serve", "--database", f"sqlite:///{file}", "--port=0", ok=False, timeout=120)
    assert "is empty" in refusal.stderr
    cli("restore", STORED, "--database", f"sqlite:///{file}")
    assert count(file) == 6


def test_no_restore_under_a_running_server(database, url, tmp_path):
    with serve(tmp_path, "--database", url), pytest.raises(InvalidValue, match="server is running"):
        restore(database, STORED, replace=True)
    assert restore(database, STORED, replace=True) == 6


@pytest.mark.parametrize("ending", ["-wal", "-shm", "-journal"])
def test_no_backup_onto_a_journal(file, ending):
    with Database(sqlite_url(file)) as database, pytest.raises(InvalidValue, match="itself"):
        back_up(database, Path(f"{file}{ending}"))


def test_a_damaged_vocabulary_leaves_the_earlier_backup(database, tmp_path):
    restore(database, STORED)
    back_up(database, copy := tmp_path / "copy")
    earlier = copy.read_bytes()
    with database.writing() as connection:
        connection.execute(update(accounts).values(vocabulary=b"not compressed"))
    with pytest.raises(DamagedFile, match="damaged vocabulary"):
        back_up(database, copy)
    assert copy.read_bytes() == earlier


def test_a_backup_replaces_only_a_backup(file, cli):
    place, copy = ["--database", f"sqlite:///{file}"], file.with_name("copy")
    cli("backup", *place, "-o", copy)
    cli("backup", *place, "-o", copy)
    copy.write_text("notes")
    cli("backup", *place, "-o", copy, ok=False)
    assert copy.read_text() == "notes"


def test_no_accounts_replace_some_only_by_force(file):
    with Database(sqlite_url(file)) as database:
        back_up(database, copy := file.with_name("copy"))
    with Database(sqlite_url(file.with_name("new.sqlite"))) as empty:
        empty.migrate()
        with pytest.raises(InvalidValue, match="6 that would be lost"):
            back_up(empty, copy)
        assert back_up(empty, copy, force=True) == back_up(empty, copy) == 0
