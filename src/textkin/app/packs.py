"""The Python that the browser's workers import, in packs that each job loads as it needs them."""

import gzip
import io
import re
import tarfile
import zipfile
from collections.abc import Mapping
from importlib.metadata import distribution
from itertools import islice
from pathlib import Path

import msgpack

Files = Mapping[str, bytes]

RUNTIME = Path(__file__).parent / "runtime"
HEAD_BANDS = 420
"""How much of each table of word rates comes with the pack: what telling languages apart reads."""

_NOT_OF_TEXTKIN = re.compile(r"textkin/(cli|server|app/(runtime|static))/|.*__pycache__")
_NOT_OF_NUMPY = re.compile(r"/(tests|f2py|testing|_pyinstaller|_examples|fft|polynomial)/")
_IMPORTED = re.compile(r"\.py$|-emscripten\.so$|/(LICENSE|COPYING)[^/]*$")


def own_source() -> Files:
    """Return these very modules, with their templates and data."""
    package = Path(__file__).parents[1]
    paths = {path.relative_to(package.parent).as_posix(): path for path in package.rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and not _NOT_OF_TEXTKIN.match(name)
    }


def wheel(name: str) -> Files:
    """Return what is imported of a wheel built for Pyodide, and its licences."""
    with zipfile.ZipFile(RUNTIME / f"{name}.whl") as archive:
        names = filter(_IMPORTED.search, archive.namelist())
        return {name: archive.read(name) for name in names if not _NOT_OF_NUMPY.search(name)}


def installed(*names: str) -> Files:
    """Return the source and licences of installed packages that run as plain Python."""
    files = (file for name in names for file in distribution(name).files or ())
    return {
        file.as_posix(): file.read_binary() for file in files if _IMPORTED.search(file.as_posix())
    }


def tables() -> Files:
    """Return wordfreq's table for each language, by the language's code."""
    return {
        path.name.partition(".")[0].removeprefix("small_"): path.read_bytes()
        for path in sorted(_of_wordfreq("wordfreq/data").glob("small_*.msgpack.gz"))
    }


def table_heads() -> Files:
    """Return a stand-in for the wordfreq package, with only each language's commonest words."""
    mapping = "wordfreq/data/_chinese_mapping.msgpack.gz"
    heads = {"wordfreq/__init__.py": b"", mapping: _of_wordfreq(mapping).read_bytes()}
    for language, table in tables().items():
        unpacker = msgpack.Unpacker(io.BytesIO(gzip.decompress(table)))
        unpacker.read_array_header()
        head = msgpack.packb([*islice(unpacker, 1 + HEAD_BANDS)])
        heads[f"wordfreq/data/small_{language}.msgpack.gz"] = compressed(head)
    return heads


def _of_wordfreq(path: str) -> Path:
    return Path(str(distribution("wordfreq").locate_file(path)))


def compressed(content: bytes) -> bytes:
    """Gzip reproducibly."""
    return gzip.compress(content, compresslevel=6, mtime=0)


def packed(files: Files) -> bytes:
    """Return a gzipped tar file, as python.js unpacks it."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name in sorted(files):
            member = tarfile.TarInfo(name)
            member.size = len(files[name])
            archive.addfile(member, io.BytesIO(files[name]))
    return compressed(buffer.getvalue())
