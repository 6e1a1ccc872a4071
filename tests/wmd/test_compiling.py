"""The solver in fresh processes: its cache, narrower registers, and doing without Numba."""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core.errors import TypingError

import textkin
from textkin import jit
from textkin.jit.lanes import LANES, pointer
from textkin.wmd.solving import entries

SIGNATURES = """
import json, sys
import numpy as np
from textkin import jit, wmd

random = np.random.default_rng(0)
words = random.normal(size=(90, 71))
lists = [
    [
        wmd.Signature(words[random.integers(0, pool, k)], random.integers(1, 4, k), cost=cost)
        for k in sizes for pool in (5, 90)
    ]
    for cost, sizes in [("cosine", (1, 3, 33, 70, 290)), ("euclidean", (1, 8, 17, 40, 150))]
]
"""
COMPILED = """
from unittest.mock import patch
from textkin.jit import lanes
from textkin.wmd.solving import entries, tuned, workspace

def solve_over(junk):
    def spoiled(*sizes):
        work = workspace.workspace(*sizes)
        work.view(np.float32)[:] = junk
        return work

    with patch.object(tuned, "workspace", spoiled), patch.object(jit, "_PATIENCE", 0):
        return [wmd.distance_matrix(signatures).tolist() for signatures in lists]

assert solve_over(0) == solve_over(np.nan) == solve_over(1e9), "read memory that it had not written"
found = {
    "matrix": solve_over(0),
    "lanes": lanes.LANES,
    "compiled": len(entries.solve_tile.stats.cache_misses),
    "scipy": "scipy.linalg" in sys.modules,
    "shortcuts": "textkin.jit.shortcuts" in sys.modules,
}
"""


def run(script=COMPILED, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")}
    command = [sys.executable, "-c", f"{SIGNATURES}{script}\nprint(json.dumps(found))"]
    environment = inherited | {name: str(value) for name, value in variables.items()}
    return json.loads(subprocess.check_output(command, env=environment))


@pytest.fixture(scope="module")
def expected():
    namespace = {}
    exec(SIGNATURES + COMPILED, namespace)
    return pytest.approx(np.array(namespace["found"]["matrix"]), abs=3e-7)


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache with XDG_CACHE_HOME")
@pytest.mark.skipif(not jit._takes_shortcuts(), reason="Numba's own cache is less forgiving")
def test_the_cache_works_from_an_install_that_cannot_hold_it(tmp_path, expected):
    package = tmp_path / "site é" / "textkin"
    ignored = shutil.ignore_patterns("__pycache__", "app")
    shutil.copytree(Path(textkin.__file__).parent, package, ignore=ignored)
    (package / "wmd/solving/__pycache__").touch()  # Unlike permissions, this stops root too.
    places = {"PYTHONPATH": package.parent, "XDG_CACHE_HOME": tmp_path / "cache"}
    # The plainest processor of this family, with the narrowest registers.
    first, second = (run(**places, NUMBA_CPU_NAME="generic") for _ in range(2))
    assert (first["compiled"], second["compiled"], second["scipy"]) == (1, 0, False)
    assert second["lanes"] == 4 and np.array(second["matrix"]) == expected

    (stored,) = (tmp_path / "cache").rglob("*.nbc")
    stored.write_bytes(stored.read_bytes()[:1000])
    assert run(**places, NUMBA_CPU_NAME="generic") == first


@pytest.mark.skipif(platform.machine() != "x86_64" or LANES < 16, reason="needs AVX-512 to differ")
def test_avx2_gives_the_same_distances(tmp_path, expected):
    found = run(NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES="+avx2,+fma", NUMBA_CACHE_DIR=tmp_path)
    assert found["lanes"] == 8 and np.array(found["matrix"]) == expected


def test_a_later_numba_gets_only_its_public_api(tmp_path, expected):
    script = "jit._SHORTCUTS_TESTED_TO = (0, 0)" + COMPILED
    first, second = (run(script, NUMBA_CACHE_DIR=tmp_path) for _ in range(2))
    assert (first["shortcuts"], first["compiled"], second["compiled"]) == (False, 1, 0)
    assert np.array(second["matrix"]) == expected


@pytest.mark.parametrize("disabled", [False, True], ids=["absent", "disabled"])
def test_numpy_alone_gives_the_same_distances_with_no_thread(disabled, expected):
    script = f"""
import threading
assert "numba" not in sys.modules
threading.Thread.start = None
sys.modules.update(dict.fromkeys({[] if disabled else ["scipy", "sklearn", "numba"]}))
found = [wmd.distance_matrix(signatures).tolist() for signatures in lists]
"""
    assert np.array(run(script, NUMBA_DISABLE_JIT=int(disabled))) == expected


def test_only_a_job_that_is_worth_it_waits_for_the_compiler(tmp_path):
    script = """
from textkin.wmd.solving.entries import solve_tile
wmd.distance_matrix(lists[0][:6])
found = [len(solve_tile.signatures)]
wmd.distance_matrix(lists[0] * 5)
found.append(len(solve_tile.signatures))
"""
    assert run(script, NUMBA_CACHE_DIR=tmp_path) == [0, 1]
    assert run(script, NUMBA_CACHE_DIR=tmp_path) == [1, 1]


def test_compiled_code_refuses_buffers_that_it_would_misread():
    second = jit.compiled(lambda array: pointer(array)[1])
    assert second(np.arange(4.0)) == 1
    with pytest.raises(TypingError):
        second(np.arange(4.0)[::2])
    addresses = textkin.Signature([[1]], [1]).addresses
    problem = addresses, addresses, 1, 0, (0, 1, 0, 1), False
    with pytest.raises(ValueError, match="too small"):
        entries.solve_tile(*problem, np.empty(5), np.empty((1, 1)))


def test_a_failed_write_does_not_bring_back_old_code(tmp_path):
    """Numba writes its index before the code, so the index can name what an older source left."""
    script = (
        "from textkin.jit import compiled\n"
        "import numba.core.caching, sys\n"
        "if sys.argv[1:]:\n"
        "    numba.core.caching.IndexDataCacheFile._save_data = lambda *_: open('')\n"
        "@compiled\n"
        "def answer():\n"
        "    return {}\n"
        "print(answer())\n"
    )
    for answer, full_disk in ((1, []), (22, ["yes"]), (22, [])):
        if answer == 1 or full_disk:
            (tmp_path / "script.py").write_text(script.format(answer))
        command = [sys.executable, tmp_path / "script.py", *full_disk]
        assert int(subprocess.check_output(command)) == answer
