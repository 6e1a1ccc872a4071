"""Run jobs in order on a Dask cluster, a few at a time."""

import logging
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from textkin import __version__
from textkin.errors import TextkinError, import_extra

Result = TypeVar("Result")

_PATIENCE = 10  # Seconds to wait for a scheduler, and then for its first worker.


class WorkerFailure(TextkinError):
    """A cluster cannot be reached or used, or its workers were lost."""


@dataclass(frozen=True)
class Pool:
    """Somewhere to run jobs: `submit` returns a future, and `width` says how many run at once."""

    submit: Callable[..., Any]
    width: Callable[[], int]

    def map(self, jobs: Iterable[Callable[..., Result]], *shared: Any) -> Iterator[Result]:
        """Yield each ``job(*shared)`` in order, taking jobs only as fast as they are done."""
        waiting: deque[Any] = deque()
        for job in jobs:
            waiting.append(self.submit(job, *shared))
            while waiting and (waiting[0].done() or len(waiting) > 2 * self.width()):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


@contextmanager
def cluster(address: str) -> Iterator[Pool]:
    """Connect to a Dask scheduler, which runs a lost worker's jobs again elsewhere."""
    distributed = import_extra("distributed", extra="dask")
    try:
        client = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise WorkerFailure(
            f"No Dask scheduler answers at {address}", "start one, or check the address"
        ) from error

    try:
        _check_workers(client, address)
        with warnings.catch_warnings():
            # Unlike scattered data, what travels inside a job outlives the worker that held it.
            warnings.filterwarnings("ignore", "Sending large graph")
            yield Pool(partial(client.submit, pure=False), lambda: sum(client.nthreads().values()))
    except distributed.KilledWorker as error:
        raise WorkerFailure(
            f"Workers at {address} keep dying on one job", "give them more memory, and run again"
        ) from error
    except (
        distributed.CancelledError,
        distributed.client.ClosedClientError,
        distributed.comm.CommClosedError,
    ) as error:
        raise WorkerFailure(
            f"The scheduler at {address} stopped answering", "start it, and run again"
        ) from error
    finally:
        # Closing a client that is trying to reconnect logs a traceback.
        log = logging.getLogger("distributed.client")
        was_disabled, log.disabled = log.disabled, True
        client.close()
        log.disabled = was_disabled


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError as error:
        raise WorkerFailure(f"The scheduler at {address} has no workers", "start some") from error

    def installed() -> str | None:  # Nested, so that it is sent whole and not by name.
        from importlib import import_module, util

        return import_module("textkin").__version__ if util.find_spec("textkin") else None

    if set(client.run(installed).values()) - {__version__}:
        raise WorkerFailure(
            f"Not every worker at {address} has textkin {__version__}", "install it on each"
        )
