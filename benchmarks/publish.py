"""Rerun benchmarks and put their output in the docs.

    python -m benchmarks.publish [NAME...]

A page marks the place for ``python -m benchmarks.NAME`` with the lines
``<!-- benchmarks.NAME -->`` and ``<!-- end -->``. With no names, all are rerun.
"""

import re
import subprocess
import sys

from benchmarks.harness import ROOT

BLOCK = r"(<!-- benchmarks\.{} -->\n).*?(<!-- end -->)"


def publish(name, page):
    print(f"{name} -> {page.name}", file=sys.stderr, flush=True)
    command = [sys.executable, "-m", f"benchmarks.{name}"]
    output = subprocess.check_output(command, cwd=ROOT, encoding="utf-8").strip()
    text = page.read_text(encoding="utf-8")
    text = re.sub(BLOCK.format(name), lambda m: f"{m[1]}\n{output}\n\n{m[2]}", text, flags=re.S)
    page.write_text(text, encoding="utf-8")
    print(output, flush=True)


def main():
    places = {
        name: page
        for page in sorted((ROOT / "docs").glob("*.md"))
        for name in re.findall(r"<!-- benchmarks\.(\w+) -->", page.read_text(encoding="utf-8"))
    }
    for name in sys.argv[1:] or places:
        publish(name, places[name])


if __name__ == "__main__":
    main()
