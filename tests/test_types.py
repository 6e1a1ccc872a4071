"""A user's mypy sees real types behind the lazy imports."""

import re
import subprocess
import sys

import textkin

PROGRAM = """
messages = textkin.read("chat.txt")
reveal_type(messages[0].sender)
reveal_type(textkin.Network.of(messages).nearest("Ann"))
reveal_type(textkin.Verifier().fit(["a"]).check(["b"]).ratio)
reveal_type(textkin.wmd.emd2([1.0], [1.0], [[0.0]]))
textkin.no_such_name
"""


def test_every_exported_name_is_typed_from_outside(tmp_path):
    names = "".join(f"reveal_type(textkin.{name})\n" for name in textkin.__all__)
    (tmp_path / "user.py").write_text(f"import textkin\n{names}{PROGRAM}")
    command = [sys.executable, "-m", "mypy", "--strict", "user.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    types = re.findall(r'Revealed type is "(.*)"', said.replace("builtins.", ""))
    assert len(types) == len(textkin.__all__) + 4
    assert "Any" not in types
    assert types[-4:] == ["str", "list[tuple[str, float]]", "float", "float"]
    assert ["no_such_name" in line for line in said.splitlines() if "error:" in line] == [True]
