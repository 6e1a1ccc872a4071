import subprocess
import sys

import pytest


@pytest.mark.parametrize("arguments", [["-m", "textkin", "--help"], ["-c", "import textkin"]])
def test_numpy_is_not_loaded(arguments):
    command = [sys.executable, "-X", "importtime", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "textkin" in imports
    assert "numpy" not in imports
