"""Every command and its Python call, on a small and a large input, cold and warm."""

import json
import os
import subprocess
import time
import warnings
from pathlib import Path

import psutil

import textkin
from benchmarks.harness import CORPORA, ROOT, TEXTKIN, best_time, run, scratch, table
from tests.servers import serve
from textkin import Fingerprinter, Index, Model, Report, Signature, read
from textkin.affinity.cohort import Cohort
from textkin.affinity.evaluation import evaluate_halves
from textkin.affinity.tiling.export import write_network
from textkin.fingerprint.evaluation import evaluate
from textkin.fingerprint.fingerprinter import StyleFeatures
from textkin.fingerprint.tasks import by_sender
from textkin.messages import own_messages

INPUTS = {
    "small": (ROOT / "examples" / "allotment.txt", "Priya", "Jess"),
    "large": (CORPORA["senate"], "amyklobuchar", "SenSchumer"),
}
TOP = 20


def jobs(source, me):
    """Return each command's arguments and its Python call, each after those that it needs."""

    def texts():
        return [message.text for message in read(source)]

    def examples():
        return by_sender(read(source), fewest=5, top=TOP)

    def index():
        cohort = Cohort.of(read(source))
        built = Index(model=cohort.model)
        built.update(cohort)
        built.save("python.index")

    def nearest():
        saved = Index.load("index")
        return saved.neighbours(saved.position(me), 10)

    def train():
        chosen = examples()
        Fingerprinter().fit(chosen.texts, chosen.labels).save("python.style")

    return {
        "read": ([source], lambda: read(source)),
        "report": ([source, "-o", "r.html"], lambda: Report.of(read(source)).save("r.html")),
        "model": ([source, "-o", "model"], lambda: Model.fit(read(source)).save("python.model")),
        "sign": (
            [source, "--me", me, "--model", "model", "-o", "sig"],
            lambda: Model.load("model").sign(own_messages(read(source), me)).save("python.sig"),
        ),
        "compare": (
            ["sig", "other.sig"],
            lambda: textkin.similarity(Signature.load("sig"), Signature.load("other.sig")),
        ),
        "network": (
            [source, "-o", "n.csv"],
            lambda: write_network(Cohort.of(read(source)), "n.csv"),
        ),
        "evaluate": (
            [source, "--halves", "--min-messages", 40],
            lambda: evaluate_halves(read(source), min_messages=40),
        ),
        "index": ([source, "-o", "index"], index),
        "nearest": (["index", me], nearest),
        "fingerprint train": ([source, "--top", TOP, "-o", "style"], train),
        "fingerprint who": (
            ["style", "--input", source, "--json"],
            lambda: Fingerprinter.load("style").verdicts(texts()),
        ),
        "fingerprint show": (["style"], lambda: Fingerprinter.load("style").model_.cards),
        "fingerprint evaluate": (
            [source, "--top", 5],
            lambda: evaluate(by_sender(read(source), fewest=5, top=5), Fingerprinter()),
        ),
        "fingerprint features": ([source], lambda: StyleFeatures().fit_transform(texts())),
    }


def cold_and_warm(*command):
    with scratch() as cache:
        environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
        cold, warm = (run(*TEXTKIN, *command, env=environment) for _ in range(2))
    return [f"{cold.seconds:.2f}", f"{warm.seconds:.2f}"], f"{warm.megabytes:.0f}"


def local_rows(size):
    source, me, other = INPUTS[size]
    for name, (arguments, call) in jobs(source, me).items():
        if name == "compare":
            Model.load("model").sign(own_messages(read(source), other)).save("other.sig")
        times, memory = cold_and_warm(*name.split(), *arguments)
        seconds = best_time(call, repeats=2 if size == "small" else 1)
        yield name, [*times, f"{seconds:.3f}", memory]


def match_row(url, size):
    source, me, other = INPUTS[size]
    inviting = [*TEXTKIN, "match", source, "--me", me, "--server", url, "--json"]
    with subprocess.Popen(inviting, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as inviter:
        link = json.loads(inviter.stdout.readline())["link"]
        joined = run(*TEXTKIN, "match", source, "--me", other, "--join", link)
    return ["", f"{joined.seconds:.2f}", "", f"{joined.megabytes:.0f}"]


def server_rows():
    start, nothing = time.perf_counter(), [""] * 4
    with serve("servers") as server:
        seconds = time.perf_counter() - start
        memory = psutil.Process(server.process.pid).memory_info().rss / 2**20
        yield ["`serve`", "", f"{seconds:.2f}", "", f"{memory:.0f}", *nothing]
        yield ["`match`", *match_row(server.url, "small"), *match_row(server.url, "large")]
        for command in (
            ["backup", "--data", server.data, "-o", "backup"],
            ["restore", "backup", "--data", "restored"],
        ):
            seconds, memory = run(*TEXTKIN, *command)
            yield [f"`{command[0]}`", "", f"{seconds:.2f}", "", f"{memory:.0f}", *nothing]


def main():
    warnings.simplefilter("ignore")
    with scratch() as folder:
        os.chdir(folder)
        small, large = (dict(local_rows(size)) for size in INPUTS)
        rows = [*([f"`{name}`", *small[name], *large[name]] for name in small), *server_rows()]
        os.chdir(Path(folder).parent)
    titles = ["cold", "warm", "Python", "MB"]
    table(["Command", *(f"{size.title()}, {title}" for size in INPUTS for title in titles)], rows)


if __name__ == "__main__":
    main()
