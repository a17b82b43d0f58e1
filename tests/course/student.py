"""A copy of the samples, set up as their README tells a student to."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COURSE = ROOT / "samples" / "course"
BLOCK = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.M | re.S)


class Failure(Exception):
    pass


@dataclass
class Student:
    folder: Path
    search_path: str

    def type(self, commands: str) -> tuple[int, str]:
        """Gives the exit status, and all that the terminal would show."""
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", commands],
            cwd=self.folder,
            env={**os.environ, "PATH": self.search_path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return done.returncode, done.stdout


def skip_if_partial(student: Student) -> None:
    """The course needs the optional packages: LLVM, libpng and libcsv."""
    saxpy = "streamcc run ../saxpy/saxpy.sk a=1 x=0 y=0 r=mine/probe"
    _, output = student.type(f"{saxpy}.png; {saxpy}.csv; rm mine/probe.*")
    if reason := re.search(r".*(has no JIT|built without).*", output):
        print(f"skipped: {reason[0]}")
        sys.exit(77)


def enrol(streamcc: Path, checkout: Path) -> Student:
    """Types the README's first commands. The streamcc under test stands for the one they build."""
    shutil.copytree(ROOT / "samples", checkout / "samples", ignore=shutil.ignore_patterns("mine"))
    (checkout / "build").mkdir()
    (checkout / "build" / "bin").symlink_to(streamcc.resolve().parent)
    dev = checkout / "dev"
    dev.write_text(f'#!/bin/sh\n[ "$1" = build ] || exec {shlex.quote(str(ROOT / "dev"))} "$@"\n')
    dev.chmod(0o755)
    setup = BLOCK.findall((ROOT / "samples" / "README.md").read_text(encoding="utf-8"))[0][0]
    status, output = Student(checkout, os.environ["PATH"]).type(setup + 'pwd\necho "$PATH"')
    if status != 0:
        raise Failure(f"the setup fails:\n{output}")
    folder, search_path = output.splitlines()[-2:]
    student = Student(Path(folder), search_path)
    skip_if_partial(student)
    return student
