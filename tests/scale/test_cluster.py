import socket
import subprocess
import sys
import time

import pytest

from tests.scale.invented import assert_same_counts, chatter, write_chat
from textkin.affinity.cohort import Cohort
from textkin.affinity.methods.signatures import Signatures
from textkin.affinity.tiling.export import write_network
from textkin.cluster import pools
from textkin.words import counting

distributed = pytest.importorskip("distributed")

WORKER = """
import asyncio, sys, distributed
async def main():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    options["local_directory"] = sys.argv[2]
    async with distributed.Worker(sys.argv[1], nthreads=1, **options) as worker:
        await worker.finished()
asyncio.run(main())
"""


class Cluster:
    """A scheduler on loopback, with workers that are processes of their own."""

    def __init__(self, local, folder):
        self.address, self.folder = local.scheduler_address, folder
        self.scheduler, self.workers = local.scheduler, []

    def grow(self, size):
        while len(self.workers) < size:
            command = [sys.executable, "-c", WORKER, self.address, self.folder]
            self.workers.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(size, timeout=120)

    def kill_busy_worker(self):
        """Kill the process of a worker that holds or is running a job."""
        for _ in range(500):
            for state in list(self.scheduler.workers.values()):
                if state.processing or state.has_what:
                    (victim,) = (worker for worker in self.workers if worker.pid == state.pid)
                    self.workers.remove(victim)
                    victim.kill()
                    victim.wait()
                    return
            time.sleep(0.01)
        pytest.fail("no worker was given a job")


def local_scheduler():
    options = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=options
    )


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with local_scheduler() as local:
        running = Cluster(local, tmp_path_factory.mktemp("dask"))
        yield running
        for worker in running.workers:
            worker.kill()
            worker.wait()


def killing_at(call, cluster):
    """Return a progress callback that kills a worker at its nth call."""
    calls = []

    def progress(stage, done, total):
        if stage in ("Counting words", "Comparing senders"):
            calls.append(stage)
            if len(calls) == call:
                cluster.kill_busy_worker()

    return progress


def test_counting_survives_the_loss_of_a_worker(cluster, monkeypatch):
    cluster.grow(2)
    monkeypatch.setattr(counting, "BATCH_CHARACTERS", 5000)
    messages = list(chatter(senders=20))
    counts = counting.count(
        messages, blocks=4, scheduler=cluster.address, progress=killing_at(3, cluster)
    )
    assert len(cluster.workers) == 1
    assert_same_counts(counts, counting.count(messages, blocks=4))


def test_tiles_survive_the_loss_of_a_worker(cluster, monkeypatch, tmp_path):
    cluster.grow(2)
    monkeypatch.setattr(Signatures, "tile_side", 3)
    cohort = Cohort.of(chatter(senders=14))
    here, there = tmp_path / "here.csv", tmp_path / "there.csv"
    write_network(cohort, here)
    write_network(cohort, there, scheduler=cluster.address, progress=killing_at(2, cluster))
    assert len(cluster.workers) == 1
    assert there.read_bytes() == here.read_bytes()


def test_the_command_takes_a_scheduler(cluster, cli, tmp_path):
    cluster.grow(1)
    chat = write_chat(tmp_path / "chat.jsonl", chatter(senders=6))
    here, there = tmp_path / "here.csv", tmp_path / "there.csv"
    before = cluster.scheduler.n_tasks
    cli("network", chat, "-o", there, "--neighbours", 2, "--scheduler", cluster.address)
    write_network(Cohort.of(chatter(senders=6)), here, neighbours=2)
    assert there.read_bytes() == here.read_bytes()
    assert cluster.scheduler.n_tasks >= before + 3  # A batch to count, the scorer and a tile.


def test_a_cluster_that_cannot_be_used_is_named(cluster, monkeypatch):
    cluster.grow(1)
    monkeypatch.setattr(pools, "__version__", "99")
    with pytest.raises(pools.WorkerFailure, match="has textkin 99"):
        counting.count([], scheduler=cluster.address)
    monkeypatch.setattr(pools, "_PATIENCE", 2)
    with local_scheduler() as empty, pytest.raises(pools.WorkerFailure, match="has no workers"):
        counting.count([], scheduler=empty.scheduler_address)
    with socket.socket() as deaf, pytest.raises(pools.WorkerFailure, match="No Dask scheduler"):
        deaf.bind(("127.0.0.1", 0))
        counting.count([], scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
