"""Every command and its Python call, on a small and a large input, with its memory."""

import json
import os
import subprocess
import time
import warnings
from pathlib import Path

import textkin
from benchmarks.harness import CORPORA, ROOT, TEXTKIN, best_time, run, scratch, table
from tests.servers import serve
from textkin import Fingerprinter, Index, Model, Report, Signature, Verifier, read
from textkin.affinity.cohort import Cohort
from textkin.affinity.evaluation import evaluate_halves
from textkin.affinity.tiling.export import write_network
from textkin.fingerprint.evaluation import evaluate
from textkin.fingerprint.fingerprinter import StyleFeatures
from textkin.fingerprint.splits import texts_by_sender
from textkin.fingerprint.tasks import by_sender
from textkin.fingerprint.verify.scans import find_doubles
from textkin.messages import own_messages

INPUTS = {
    "small": (ROOT / "examples" / "allotment.txt", "Priya", "Jess"),
    "large": (CORPORA["senate"], "amyklobuchar", "SenSchumer"),
}
TOP = 20
QUESTION = "Hi, this is my new number. Can you text me back?"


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

    def verify():
        others = texts_by_sender(read(source))
        return Verifier().fit(others.pop(me), others=others).check([QUESTION])

    def train():
        chosen = examples()
        Fingerprinter().fit(chosen.texts, chosen.labels).save("python.style")

    return {
        "read": ([source], lambda: read(source)),
        "report": ([source, "-o", "r.html"], lambda: Report.of(read(source)).save("r.html")),
        "verify": ([source, "--sender", me, QUESTION], verify),
        "scan doubles": ([source], lambda: find_doubles(read(source))),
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
        "index": ([source, "-o", "index", "--force"], index),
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


def local_rows(size):
    """Time the small input with and without compiled code, and the large one in Python too."""
    source, me, other = INPUTS[size]
    for name, (arguments, call) in jobs(source, me).items():
        if name == "compare":
            Model.load("model").sign(own_messages(read(source), other)).save("other.sig")
        command = [*TEXTKIN, *name.split(), *arguments]
        if size == "small":
            with scratch() as cache:
                cold = run(*command, env={**os.environ, "NUMBA_CACHE_DIR": cache})
            yield name, [f"{cold.seconds:.2f}", f"{run(*command).seconds:.2f}"]
        else:
            python, warm = best_time(call, repeats=1), run(*command)
            yield name, [f"{warm.seconds:.2f}", f"{python:.2f}", f"{warm.megabytes:.0f}"]


def match_row(url, size):
    source, me, other = INPUTS[size]
    inviting = [*TEXTKIN, "match", source, "--me", me, "--server", url, "--json"]
    with subprocess.Popen(inviting, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as inviter:
        link = json.loads(inviter.stdout.readline())["link"]
        joined = run(*TEXTKIN, "match", source, "--me", other, "--join", link)
    return f"{joined.seconds:.2f}"


def other_rows():
    start = time.perf_counter()
    with serve("servers") as server:
        yield ["`serve`", "", f"{time.perf_counter() - start:.2f}", "", "", ""]
        yield ["`match`", "", *(match_row(server.url, size) for size in INPUTS), "", ""]
    yield ["`app`", "", f"{run(*TEXTKIN, 'app', '-o', 'site').seconds:.2f}", "", "", ""]


def main():
    warnings.simplefilter("ignore")
    with scratch() as folder:
        os.chdir(folder)
        small, large = (dict(local_rows(size)) for size in INPUTS)
        rows = [*([f"`{name}`", *small[name], *large[name]] for name in small), *other_rows()]
        os.chdir(Path(folder).parent)
    table(["Command", "Small, first run", "Small", "Large", "Large, Python", "MB"], rows)


if __name__ == "__main__":
    main()
