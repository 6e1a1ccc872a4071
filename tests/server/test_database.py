"""Migrations, backups and restores, on SQLite and on PostgreSQL."""

import gzip
import json
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE, Popen

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from tests.server.people import miscounts, register, submit
from textkin.errors import DamagedFile, InvalidValue
from textkin.server import accounts, frequencies, tables
from textkin.server.backup import back_up, restore
from textkin.server.database import Database, DatabaseUnavailable, database_url, sqlite_url
from textkin.server.settings import PaperSettings

STORED = Path(__file__).parent.parent / "stored" / "server-1.backup"


def contents(database):
    with database.reading() as connection:
        kept = (tables.totals, tables.accounts, tables.words)
        return [sorted(connection.execute(select(table)).all()) for table in kept]


def test_the_migrations_give_the_tables(database):
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_servers_may_start_together_on_an_empty_database(postgres):
    program = """if True:
        import sys, alembic.command, alembic.config
        from textkin.server.database import Database, database_url
        database = Database(database_url(sys.argv[1]))
        input("ready\\n")
        database.migrate()
    """
    command = [sys.executable, "-c", program, postgres.new_database()]
    servers = [Popen(command, stdin=PIPE, stdout=PIPE, bufsize=0) for _ in range(2)]
    assert [server.stdout.readline() for server in servers] == [b"ready\n"] * 2
    for server in servers:
        server.stdin.write(b"\n")
    for server in servers:
        server.communicate(timeout=60)
        assert server.returncode == 0


def test_a_server_that_freezes_in_a_transaction_loses_its_locks(postgres, monkeypatch):
    url = database_url(postgres.new_database())
    with Database(url) as other, Database(url) as frozen:
        other.migrate()
        with other.writing() as connection:
            frequencies.start(connection, 0, {})
        monkeypatch.setattr("textkin.server.database.STALL_SECONDS", 1)
        with pytest.raises(DatabaseUnavailable), frozen.writing() as stalled:
            frequencies.lock_totals(stalled)
            with other.writing() as connection:
                connection.execute(text("SET lock_timeout = '20s'"))
                accounts.submit(connection, accounts.register(connection), {"a"}, PaperSettings())
        with frozen.reading() as connection:
            assert frequencies.read_totals(connection).users == 1


def test_a_newer_database_is_refused(database):
    with database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = 'textkin_99'"))
    with pytest.raises(DamagedFile, match="newer textkin"):
        database.migrate()


def test_the_stored_backup_goes_into_either_database_and_out_again(database, tmp_path):
    assert restore(database, STORED) == 6
    with database.writing() as connection:
        assert frequencies.truncated(connection, ["tea", "fig"], 0).frequencies == {"tea": 6}
        accounts.submit(connection, accounts.register(connection), {"jam"}, PaperSettings())
    assert back_up(database, tmp_path / "copy") == 7
    assert stat.S_IMODE((tmp_path / "copy").stat().st_mode) == 0o600
    with Database(sqlite_url(tmp_path / "new" / "state.sqlite")) as other:
        restore(other, tmp_path / "copy")
        assert contents(other) == contents(database)
    with pytest.raises(InvalidValue, match="already has accounts"):
        restore(database, STORED)
    assert restore(database, STORED, replace=True) == 6


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[:-20],
        lambda data: data[:400] + bytes([data[400] ^ 1]) + data[401:],
        lambda data: b"",
        lambda data: b"not a backup",
        lambda data: gzip.compress(b"not a database" * 100),
        lambda data: gzip.compress(gzip.decompress(data).replace(b"textkin_1", b"textkin_9")),
    ],
)
def test_a_damaged_or_newer_backup_is_refused_and_changes_nothing(tmp_path, spoil):
    (tmp_path / "spoilt").write_bytes(spoil(STORED.read_bytes()))
    with Database(sqlite_url(tmp_path / "state.sqlite")) as database:
        restore(database, STORED)
        before = contents(database)
        with pytest.raises(DamagedFile, match=r"spoilt (is damaged|was written by a newer)"):
            restore(database, tmp_path / "spoilt", replace=True)
        assert contents(database) == before


def test_a_backup_of_a_busy_server_is_consistent(shared_server, http, cli, tmp_path):
    user, copy = register(http), tmp_path / "copy"
    with ThreadPoolExecutor(1) as pool:
        saving = pool.submit(cli, "backup", "--data", shared_server.data, "-o", copy, "--json")
        turn = 0
        while not saving.done():
            submit(http, user, [f"word{turn + n}" for n in range(50)])
            turn += 1
    with Database(sqlite_url(tmp_path / "state.sqlite")) as database:
        assert restore(database, copy) == json.loads(saving.result().stdout)["accounts"] > 0
        with database.reading() as connection:
            assert miscounts(connection) == 0


def test_a_backup_of_nothing_or_over_the_database_is_refused(tmp_path):
    with Database(sqlite_url(tmp_path / "state.sqlite")) as database:
        with pytest.raises(InvalidValue, match="holds no textkin"):
            back_up(database, tmp_path / "copy")
        assert list(tmp_path.iterdir()) == []
        database.migrate()
        with pytest.raises(InvalidValue, match="database itself"):
            back_up(database, database.file)


def test_no_error_repeats_a_password():
    with pytest.raises(InvalidValue) as refused:
        database_url("mysql://ann:hunter2@localhost/state")
    named = Database(database_url("postgres://ann:hunter2@localhost/state?password=hunter2")).name
    assert "hunter2" not in str(refused.value) + named
