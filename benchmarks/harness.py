"""What the benchmarks share: the corpora, timing and Markdown tables."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("TEXTKIN_DATA", ROOT.parent / "shared" / "data"))
TEXTKIN = [sys.executable, "-m", "textkin"]

CORPORA = {
    "senate": DATA / "senate" / "messages.jsonl.gz",
    "house": DATA / "house" / "messages.jsonl.gz",
    "gitter": DATA / "gitter" / "messages.jsonl.gz",
    "nus": DATA / "nus" / "smsCorpus_en_xml_2015.03.09_all.zip",
}

# A child's peak starts from its parent's, so a small interpreter stands in between.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float


def best_time(work, repeats=3):
    """Return the shortest of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run(*command, **options):
    """Run a program on Linux; return its wall time and the peak memory of its largest process."""
    measured = [sys.executable, "-S", "-c", _MEASURE, *map(str, command)]
    done = subprocess.run(measured, capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return Run(*map(float, done.stdout.split()))


def scratch():
    """Return a context manager for a folder that is removed afterwards."""
    return tempfile.TemporaryDirectory(prefix="textkin-benchmark-")


def table(header, rows):
    """Print a Markdown table and an empty line."""
    for line in [header, ["---"] + ["---:"] * (len(header) - 1), *rows]:
        print("| " + " | ".join(map(str, line)) + " |")
    print(flush=True)
