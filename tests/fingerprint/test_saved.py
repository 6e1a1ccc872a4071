import json
import pickle
from pathlib import Path

import joblib
import numpy as np
import pytest

from textkin import Fingerprinter
from textkin.arrays import from_parts, to_parts
from textkin.errors import DamagedFile
from textkin.saved import SavedFormat

STORED = Path(__file__).parent.parent / "stored"
FORMAT = SavedFormat("fingerprint model", 2)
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


def test_a_style_only_model_answers_the_same_in_a_new_process(cli, chat, tmp_path):
    """The text has none of the characters A, a, 0 and 字, which its words are masked with."""
    text, model = "Bring the hose 12 水", Fingerprinter(style_only=True).fit(*chat)
    model.save(tmp_path / "model")
    answer = json.loads(cli("fingerprint", "who", tmp_path / "model", text, "--json").stdout)
    logs = np.log(list(answer["probabilities"].values()))
    assert logs == pytest.approx(model.predict_log_proba([text])[0])


def test_a_pickle_leaves_out_the_working_tables():
    model = Fingerprinter.load(STORED / "default-1.fingerprint")
    verdicts, pickled = model.verdicts(ASKED * 10), pickle.dumps(model)
    assert pickle.loads(pickled).verdicts(ASKED * 10) == verdicts
    assert len(pickled) < 1.5 * (STORED / "default-1.fingerprint").stat().st_size


def test_joblib_can_map_a_model_read_only(fitted, tmp_path):
    joblib.dump(fitted, tmp_path / "model")
    assert joblib.load(tmp_path / "model", mmap_mode="r").verdicts(ASKED) == fitted.verdicts(ASKED)


@pytest.mark.parametrize(
    ("preset", "expected"),
    [("default", [-0.0, -12.5309, -1.839]), ("paper", [-0.0, -16.7289, -0.023])],
)
def test_version_1_still_predicts_the_same(preset, expected):
    model = Fingerprinter.load(STORED / f"{preset}-1.fingerprint")
    assert model.predict_log_proba(ASKED)[:, 0] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_version_1_is_never_confident_and_says_why(preset):
    verdict = Fingerprinter.load(STORED / f"{preset}-1.fingerprint").verdicts(ASKED)[0]
    assert max(verdict.probabilities.values()) > 0.99
    assert not verdict.confident
    assert "train" in verdict.caution


def test_version_2_still_rules_out_strangers(write):
    model = Fingerprinter.load(STORED / "default-2.fingerprint")
    assert model.combine(write("Ann", 8, seed=1)).confident
    assert model.combine([text.upper() + "?" for text in write("Cy", 8)]).stranger


@pytest.mark.parametrize(
    ("preset", "name", "alter"),
    [
        ("default", "table", lambda table: table[:5]),
        ("default", "table", lambda table: table * np.nan),
        ("default", "prior", lambda prior: np.zeros(7)),
        ("default", "strengths", lambda strengths: strengths[:, :3]),
        ("default", "rates", lambda rates: rates[:, :3]),
        ("paper", "children", lambda children: children + 10**4),
        ("paper", "roots", lambda roots: roots + 10**4),
    ],
)
def test_altered_arrays_are_refused(preset, name, alter, tmp_path):
    path = max(STORED.glob(f"{preset}-*.fingerprint"))
    with FORMAT.unpack(path.read_bytes(), "") as (header, parts):
        arrays = from_parts(parts)
    arrays[name] = alter(arrays[name])
    (tmp_path / "model").write_bytes(FORMAT.pack(header, to_parts(arrays)))
    with pytest.raises(DamagedFile, match="damaged"):
        Fingerprinter.load(tmp_path / "model")


def test_cut_off_and_newer_files_are_refused(tmp_path):
    cases = {
        "damaged": (STORED / "default-1.fingerprint").read_bytes()[:-100],
        "newer": SavedFormat(FORMAT.kind, 3).pack({}, {}),
    }
    for cause, content in cases.items():
        (tmp_path / "model").write_bytes(content)
        with pytest.raises(DamagedFile, match=cause):
            Fingerprinter.load(tmp_path / "model")
