import math
import os
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import pytest

from tests.wmd.invented import STORED, brute_force, signatures
from textkin import Index, Signature
from textkin.errors import DamagedFile
from textkin.wmd.index import IndexChanged
from textkin.wmd.indexing import index_file, segments


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "people é.index"
    Index(signatures(30), names=map(str, range(30))).save(path)
    return path


def test_a_saved_index_answers_the_same_and_takes_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(segments, "MOST_VECTORS", 100)
    query, *members = signatures(81, shared=False)
    path = tmp_path / "index"
    Index(members[:60]).save(path)
    index, reader = Index.load(path), Index.load(path)
    index.add(members[60:])
    index.save(path)
    index.remove(range(10))
    index.save(path)
    assert Index.load(path).nearest(query, 5) == brute_force(query, members[10:], 5)
    assert reader.nearest(query, 5) == brute_force(query, members[:60], 5)
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600


def test_an_empty_index_can_be_saved(tmp_path):
    Index().save(tmp_path / "index")
    assert len(Index.load(tmp_path / "index")) == 0


def test_loading_maps_the_file(tmp_path):
    path = tmp_path / "index"
    Index(signatures(200, dimensions=500, shared=False)).save(path)
    tracemalloc.start()
    Index.load(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < path.stat().st_size / 10


def test_removal_erases_the_name_and_vectors(tmp_path):
    members, path = signatures(3, shared=False), tmp_path / "index"
    index = Index(members, names=["Ann", "Bartholomew", "Cy"])
    index.remove([1])
    index.save(path)
    assert members[0].vectors[0].tobytes() in path.read_bytes()
    assert members[1].vectors[0].tobytes() not in path.read_bytes()
    assert b"Bartholomew" not in path.read_bytes()


def test_a_crash_during_a_write_leaves_the_old_index(saved):
    before = saved.read_bytes()
    crash = (
        "import os, sys, zlib, textkin\n"
        "index = textkin.Index.load(sys.argv[1])\n"
        "index.remove([0])\n"
        "zlib.crc32 = lambda *_: os._exit(9)\n"  # Called after each array is written.
        "index.save(sys.argv[1])\n"
    )
    assert subprocess.run([sys.executable, "-c", crash, saved], timeout=120).returncode == 9
    assert saved.read_bytes() == before


def test_one_writer_does_not_undo_another(saved):
    first, second = Index.load(saved), Index.load(saved)
    first.remove([0])
    first.save(saved)
    with pytest.raises(IndexChanged):
        second.save(saved)
    assert len(Index.load(saved)) == 29


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data[: len(data) // 2],
        lambda data: data[64:],
        lambda data: data[:100] + bytes([data[100] ^ 1]) + data[101:],
        lambda data: data.replace(b'"29"', b'"92"'),
    ],
)
def test_damage_is_refused(saved, spoil):
    saved.write_bytes(spoil(saved.read_bytes()))
    with pytest.raises(DamagedFile, match=r"people é\.index is damaged"):
        Index.load(saved)


@pytest.mark.parametrize(
    ("name", "change"),
    [("rows", -1), ("weights", 1), ("weights", math.nan), ("vectors", 9), ("vectors", math.nan)],
)
def test_values_out_of_range_are_refused_whatever_the_checksum(saved, name, change):
    (segment,) = segments.pack(signatures(1))
    wrong = replace(segment, **{name: getattr(segment, name) + change})
    index_file.write(saved, index_file.Contents([wrong], ("Ann",)))
    with pytest.raises(DamagedFile):
        Index.load(saved)


def test_other_and_newer_files_are_named(saved, monkeypatch):
    signatures(1)[0].save(saved)
    with pytest.raises(DamagedFile, match="is a textkin signature"):
        Index.load(saved)
    with monkeypatch.context() as patch:
        patch.setattr(index_file, "FORMAT", replace(index_file.FORMAT, version=3))
        Index().save(saved)
    with pytest.raises(DamagedFile, match="newer textkin"):
        Index.load(saved)


def test_the_stored_sample_opens():
    index = Index.load(STORED / "version1.index")
    found = index.nearest(Signature([[0, 1]], [1]), 3)
    assert [index.names[position] for position, _ in found] == ["north", "both", "east"]
    assert [value for _, value in found] == pytest.approx([0, 0.25, 1])


def test_the_stored_euclidean_sample_opens():
    index = Index.load(STORED / "version2.index")
    found = index.nearest(Signature([[0, 0]], [1], cost="euclidean"), 3)
    assert [index.names[position] for position, _ in found] == ["near", "both", "far"]
    assert [value for _, value in found] == pytest.approx([1, 2, 5])
