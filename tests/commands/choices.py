"""Any choices that a tuning file may hold give right results. They are drawn at random.

    choices.py TARGET ROUNDS FILE.sk..."""

import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import STREAMCC

TABLE = Path(__file__).resolve().parents[2] / "compiler/passes/choices.def"
CHOICES = re.findall(r'^CHOICE\(\w+, "(\w+)", (.*)\)', TABLE.read_text(), re.MULTILINE)


def streamcc(*arguments: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([STREAMCC, *arguments], capture_output=True, text=True, check=False)


def with_choices(line: str, dice: random.Random) -> str:
    drawn = [f"{name}={dice.choice(values.split(', '))}" for name, values in CHOICES]
    return " ".join([*line.split()[:4], *dice.sample(drawn, len(drawn) * 2 // 3)])


def check(source: str, target: str, rounds: int) -> bool:
    tuning = Path(source + ".tune")
    first = streamcc("tune", source, f"-target={target}", "-shape=8", "-time=0.001")
    if "has no JIT" in first.stderr or "cannot run here" in first.stderr:
        print("skipped:", first.stderr.strip())
        sys.exit(77)
    title, _, *lines, end = tuning.read_text().splitlines()
    for seed in range(rounds):
        dice = random.Random(seed)
        tuning.write_text("\n".join([title, *(with_choices(line, dice) for line in lines), end]))
        done = streamcc("verify", source, f"-target={target}", f"-seed={seed}")
        if done.returncode != 0 or done.stderr:
            print(tuning.read_text(), done.stdout, done.stderr, done.returncode, sep="\n")
            return False
    return True


def main() -> int:
    target, rounds, *files = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        return not all([check(shutil.copy(file, folder), target, int(rounds)) for file in files])


if __name__ == "__main__":
    sys.exit(main())
