import subprocess
import sys

import textkin
from textkin.fingerprint.splits import texts_by_sender
from textkin.fingerprint.writers import confusion


def test_writers_who_differ_are_told_apart(write):
    result = confusion({name: write(name, 80) for name in ("Ann", "Bo", "Cy")})
    assert (result.accuracy, result.tested) == (1, 48)


def test_one_writer_under_three_names_is_not(write):
    assert confusion({str(seed): write("Ann", 300, seed) for seed in range(3)}).accuracy < 0.45


def test_too_little_is_not_an_error(write):
    assert confusion({}) is None
    assert confusion({"Ann": write("Ann", 80), "Bo": write("Bo", 19)}) is None
    assert confusion({"Ann": ["ok"] * 80, "Bo": ["yes"] * 80}) is None


def test_accuracy_on_real_messages(data):
    assert confusion(texts_by_sender(textkin.read(data / "nus20/train.jsonl.gz"))).accuracy > 0.5


def test_it_needs_only_numpy():
    code = (
        "import sys; from textkin.fingerprint.writers import confusion;"
        "assert confusion({s: [s * n for n in range(1, 60)] for s in 'ab'}).accuracy == 1;"
        "print({'sklearn', 'scipy', 'numba'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
