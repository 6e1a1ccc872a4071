"""`textkin verify` on a WhatsApp chat of 50,000 messages, beside reading it."""

from pathlib import Path

import textkin
from benchmarks import exports
from benchmarks.harness import ROOT, TEXTKIN, best_time, run, scratch, table
from benchmarks.scams import SCAMS


def seconds(*arguments):
    return min(run(*TEXTKIN, *arguments).seconds for _ in range(5))


def main():
    with scratch() as folder:
        path = Path(folder, "chat.txt")
        exports.android(path, exports.chat(50_000))
        sender, example = textkin.read(path)[0].sender, ROOT / "examples" / "allotment.txt"
        times = [
            best_time(lambda: textkin.read(path)),
            seconds("verify", example, "--sender", "Priya", *SCAMS),
            seconds("verify", path, "--sender", sender, *SCAMS),
        ]
    header = ["Reading 50,000 messages", "`verify` on 368", "`verify` on 50,000"]
    table(header, [[f"{time:.2f} s" for time in times]])


if __name__ == "__main__":
    main()
