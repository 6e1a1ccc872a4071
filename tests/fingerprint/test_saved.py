from pathlib import Path

import numpy as np
import pytest

from textkin import Fingerprinter
from textkin.arrays import from_parts, to_parts
from textkin.errors import DamagedFile
from textkin.saved import SavedFormat

STORED = Path(__file__).parent.parent / "stored"
FORMAT = SavedFormat("fingerprint model", 1)
ASKED = ["See you later.", "see you later!! :)", "rain"]


@pytest.mark.parametrize("settings", [{}, {"style_only": True}, {"preset": "paper"}])
def test_a_saved_model_gives_the_same_verdicts(chat, settings, tmp_path):
    model = Fingerprinter(**settings).fit(chat[0], [len(name) for name in chat[1]])
    model.save(tmp_path / "model")
    loaded = Fingerprinter.load(tmp_path / "model")
    assert loaded.verdicts(ASKED) == model.verdicts(ASKED)
    assert loaded.combine(ASKED) == model.combine(ASKED)
    assert list(loaded.predict(ASKED)) == list(model.predict(ASKED))
    assert loaded.model_.cards == model.model_.cards
    assert settings.items() <= loaded.get_params().items()


@pytest.mark.parametrize(
    ("preset", "expected"),
    [("default", [-0.0, -12.5309, -1.839]), ("paper", [-0.0, -16.7289, -0.023])],
)
def test_version_1_still_predicts_the_same(preset, expected):
    model = Fingerprinter.load(STORED / f"{preset}-1.fingerprint")
    assert model.predict_log_proba(ASKED)[:, 0] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("preset", "name", "alter"),
    [
        ("default", "table", lambda table: table[:5]),
        ("default", "table", lambda table: table * np.nan),
        ("default", "prior", lambda prior: np.zeros(7)),
        ("default", "strengths", lambda strengths: strengths[:, :3]),
        ("paper", "children", lambda children: children + 10**4),
        ("paper", "roots", lambda roots: roots + 10**4),
    ],
)
def test_altered_arrays_are_refused(preset, name, alter, tmp_path):
    with FORMAT.unpack((STORED / f"{preset}-1.fingerprint").read_bytes(), "") as (header, parts):
        arrays = from_parts(parts)
    arrays[name] = alter(arrays[name])
    (tmp_path / "model").write_bytes(FORMAT.pack(header, to_parts(arrays)))
    with pytest.raises(DamagedFile, match="damaged"):
        Fingerprinter.load(tmp_path / "model")


def test_cut_off_and_newer_files_are_refused(tmp_path):
    cases = {
        "damaged": (STORED / "default-1.fingerprint").read_bytes()[:-100],
        "newer": SavedFormat(FORMAT.kind, 2).pack({}, {}),
    }
    for cause, content in cases.items():
        (tmp_path / "model").write_bytes(content)
        with pytest.raises(DamagedFile, match=cause):
            Fingerprinter.load(tmp_path / "model")
