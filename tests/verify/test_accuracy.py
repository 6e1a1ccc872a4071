"""Small samples of the benchmarks, with bounds widened for their size."""

import pytest

from benchmarks.scams import SCAMS
from benchmarks.verify_cases import Results, cases, people
from textkin.fingerprint.verify.verifier import Verifier


@pytest.mark.parametrize(("corpus", "right"), [("nus", 0.75), ("gitter", 0.6)])
def test_most_runs_of_twenty_are_decided_and_few_wrongly(data, corpus, right):
    results = Results(cases(people(corpus), 50, lengths=(5, 5, 20, 20)))
    assert results.false("same") <= 0.05 and results.false("different") <= 0.05
    assert results.right(20) >= right


def test_no_scam_is_vouched_for(data):
    for case in cases(people("nus"), 10):
        verifier = Verifier().fit(case.known, case.others)
        runs = [*SCAMS, SCAMS[:5], SCAMS]
        assert "same" not in {verifier.check(run).verdict for run in runs}
