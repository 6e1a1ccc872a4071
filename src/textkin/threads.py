"""Short tasks that release the GIL, shared among threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from numbers import Integral
from threading import Event, Lock, Thread
from typing import TypeVar

from textkin.errors import InvalidValue

Task = TypeVar("Task")
Result = TypeVar("Result")


def thread_count(workers: int | None) -> int:
    """Return how many threads to use: as many as asked for, and at most one per usable core."""
    if workers is not None and not (isinstance(workers, Integral) and workers > 0):
        raise InvalidValue(f"workers is {workers!r}", "give 1 or more, or None for every core")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(workers or cores or 1, cores or 1)


def ahead(work: Callable[[], Result]) -> Future[Result]:
    """Start long work on a thread of its own, or do it now where there are no threads.

    Unlike a pool's thread, this one does not hold up Ctrl-C.
    """
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    try:
        Thread(target=run, daemon=True).start()
    except RuntimeError:
        future.set_result(work())
    return future


def share_out(
    run: Callable[[Task, int], int],
    tasks: Iterable[Task],
    threads: int,
    report: Callable[[int], None],
) -> None:
    """Run each task with its thread's number, and `report` the running sum of the results.

    The calling thread is number 0 and makes the reports. An error or Ctrl-C stops the others
    after their current task.
    """
    waiting, lock, stopped = iter(tasks), Lock(), Event()
    done = 0

    def work(thread: int) -> None:
        nonlocal done
        try:
            while not stopped.is_set():
                with lock:
                    task = next(waiting, None)
                if task is None:
                    return
                units = run(task, thread)
                with lock:
                    done += units
                if thread == 0:
                    report(done)
        finally:
            stopped.set()

    with ThreadPoolExecutor(threads) as pool:
        try:
            others = [pool.submit(work, thread) for thread in range(1, threads)]
            work(0)
        finally:
            stopped.set()
    for other in others:
        other.result()
    report(done)
