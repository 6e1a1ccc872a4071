import json
import zipfile
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).parent.parent / "cases"


@pytest.fixture
def write(tmp_path):
    """Write bytes, text or JSON exactly as given; a name ending in .zip takes a dict of files."""

    def encoded(content):
        if isinstance(content, bytes):
            return content
        return (content if isinstance(content, str) else json.dumps(content)).encode()

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith((".zip", ".docx", ".xlsx")) and isinstance(content, dict):
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for member, value in content.items():
                    archive.writestr(member, encoded(value))
        else:
            path.write_bytes(encoded(content))
        return path

    return write
