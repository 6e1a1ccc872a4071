"""The solver in fresh processes: its cache, and processors with narrower registers."""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import textkin
from textkin.wmd.solving.lanes import LANES

SCRIPT = """
import json, sys
from unittest.mock import patch
import numpy as np
import textkin
from textkin.affinity import distance
from textkin.wmd.solving import lanes
from textkin.wmd.solving import solver

random = np.random.default_rng(0)
words = random.normal(size=(90, 37))
signatures = [
    textkin.Signature(words[random.integers(0, pool, k)], random.integers(1, 4, k))
    for k in (1, 3, 8, 33, 70, 150, 290) for pool in (5, 90)
]

def solve_over(junk):
    with patch.object(distance, "workspace", lambda *s: np.full_like(solver.workspace(*s), junk)):
        return textkin.distance_matrix(signatures).tolist()

assert solve_over(0) == solve_over(np.nan) == solve_over(1e9), "read memory that it had not written"
found = {
    "matrix": solve_over(0),
    "lanes": lanes.LANES,
    "compiled": len(solver.solve_tile.stats.cache_misses),
    "scipy": "scipy.linalg" in sys.modules,
}
"""


def run(**variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")}
    command = [sys.executable, "-c", SCRIPT + "print(json.dumps(found))"]
    environment = inherited | {name: str(value) for name, value in variables.items()}
    return json.loads(subprocess.check_output(command, env=environment))


@pytest.fixture(scope="module")
def expected():
    namespace = {}
    exec(SCRIPT, namespace)
    return pytest.approx(np.array(namespace["found"]["matrix"]), abs=1e-7)


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache with XDG_CACHE_HOME")
def test_the_cache_works_from_an_install_that_cannot_hold_it(tmp_path, expected):
    package = tmp_path / "site é" / "textkin"
    ignored = shutil.ignore_patterns("__pycache__", "app")
    shutil.copytree(Path(textkin.__file__).parent, package, ignore=ignored)
    (
        package / "wmd" / "solving" / "__pycache__"
    ).touch()  # Unlike permissions, this stops root too.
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
