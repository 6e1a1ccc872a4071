"""The database as the event loop uses it: each transaction on a thread, each outage a 503."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from textkin.server.database import CONNECTIONS, Database, DatabaseUnavailable
from textkin.server.refusals import Refusal

_PATIENCE_SECONDS = 15

P = ParamSpec("P")
T = TypeVar("T")

log = logging.getLogger("textkin.server")


class Storage:
    """Runs functions whose first argument is a connection."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._readers = ThreadPoolExecutor(CONNECTIONS // 2)
        # SQLite has one writer, and a queue is fairer than its sleeping and trying again.
        self._writers = ThreadPoolExecutor(1 if database.file else CONNECTIONS // 2)
        self._down = False
        self._serving = ExitStack()
        self._serving.enter_context(database.serving())

    def close(self) -> None:
        """Finish the transactions that have begun, and drop those that have not."""
        self._readers.shutdown(cancel_futures=True)
        self._writers.shutdown(cancel_futures=True)
        self._serving.close()

    async def read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **options: P.kwargs
    ) -> T:
        """Return what `work` finds."""
        return await self._run(
            self._readers, lambda: _within(self._database.reading(), work, *args, **options)
        )

    async def write(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **options: P.kwargs
    ) -> T:
        """Return what `work` returns, once its changes are on disk."""
        return await self._run(
            self._writers, lambda: _within(self._database.writing(), work, *args, **options)
        )

    async def empty_journal(self) -> None:
        """See `Database.empty_journal`."""
        await self._run(self._writers, self._database.empty_journal)

    async def _run(self, threads: ThreadPoolExecutor, job: Callable[[], T]) -> T:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                result = await asyncio.get_running_loop().run_in_executor(threads, job)
        except (DatabaseUnavailable, TimeoutError) as error:
            if not self._down:
                log.error(str(error) or f"{self._database.name} does not answer in time.")
            self._down = True
            raise Refusal("unavailable", retry_after=1) from None
        if self._down and threads is self._writers:
            log.warning("The database works again.")
            self._down = False
        return result


def _within(
    transaction: AbstractContextManager[Connection],
    work: Callable[Concatenate[Connection, P], T],
    *args: P.args,
    **options: P.kwargs,
) -> T:
    with transaction as connection:
        return work(connection, *args, **options)
