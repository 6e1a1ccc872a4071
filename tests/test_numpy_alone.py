"""The main job, verification and a match give the same answers with no accelerator at all."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import leaves

CHAT = Path(__file__).parent.parent / "examples" / "allotment.txt"
BARE = """
import _thread, os, subprocess, sys, threading

def refuse(*arguments, **options):
    raise RuntimeError("can't start new thread")

sys.modules.update(dict.fromkeys(["numba", "llvmlite", "scipy", "sklearn", "threadpoolctl"]))
threading.Thread.start = _thread.start_new_thread = os.fork = subprocess.Popen.__init__ = refuse
"""
JOBS = """
import dataclasses, json, sys
import textkin
from textkin.fingerprint.splits import texts_by_sender
from textkin.match import Match, Profile

messages = textkin.read(sys.argv[1])
texts = texts_by_sender(messages)
report = textkin.Report.of(messages)
assert "Margaret" in report.html()
known = texts.pop("Priya")
verdict = textkin.Verifier().fit(known[:-5], others=texts).check(known[-5:])
one = Match.invite(Profile.from_texts(known))
two = Match.join(one.invitation.code, Profile.from_texts(texts["Jess"]))
one.answer(two.offer)
score = one.finish(two.answer(one.offer))
print(json.dumps([report.summary(), dataclasses.asdict(verdict), score]))
"""


def answers(prelude="", **environment):
    command = [sys.executable, "-c", prelude + JOBS, CHAT]
    return json.loads(subprocess.check_output(command, env={**os.environ, **environment}))


@pytest.fixture(scope="module")
def tuned():
    """Small as the job is, it is made to wait for the compiler."""
    return dict(leaves(answers("import textkin.jit; textkin.jit.worthwhile = lambda *_: True\n")))


def test_with_no_numba_scipy_scikit_learn_thread_or_process(tuned):
    assert dict(leaves(answers(BARE))) == pytest.approx(tuned, abs=1e-6)


def test_with_numba_disabled(tuned):
    assert dict(leaves(answers(NUMBA_DISABLE_JIT="1"))) == pytest.approx(tuned, abs=1e-6)
