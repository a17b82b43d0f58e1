#!/usr/bin/env python3
"""Takes the course as a student would, from the lessons' own text.

Each `sh` block is typed into a shell. The lines of the `text` block after it must be among those
that it prints, in order; `...` stands for any text. It must succeed, unless they show an error.
`./check` must fail at first, and pass once the solution is copied over the exercise. A `c` block
must be an excerpt of a file that the lesson links to, and every link must lead somewhere."""

from __future__ import annotations

import argparse
import re
import shutil
import sys
import tempfile
import zlib
from pathlib import Path

from student import BLOCK, COURSE, Failure, Student, enrol

LINK = re.compile(r"\]\(([^)#]*)(?:#([^)]*))?\)")
EXCERPT = re.compile(r"^```c\n(.*?)^```", re.M | re.S)
CHECK = re.compile(r"\./check mine/(\w+\.sk)\n")

# Commands that take seconds, and the tests that run them.
SLOW = {
    "streamcc bench": "./dev test-release",
    "streamcc verify": "./dev test-release",
    "dev spu": "./dev test-cross",
}


def squeeze(text: str) -> str:
    return " ".join(text.split())


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def check_references(page: Path) -> None:
    text = page.read_text(encoding="utf-8")
    sources = ""
    for name, anchor in LINK.findall(text):
        file = page.parent / name if name else page
        if not file.exists() or (anchor and anchor not in anchors(file)):
            raise Failure(f"the link to {name}#{anchor} leads nowhere")
        if file.suffix == ".sk":
            sources += squeeze(file.read_text(encoding="utf-8"))
    for excerpt in EXCERPT.findall(text):
        if squeeze(excerpt) not in sources:
            raise Failure(f"no linked kernel has\n{excerpt}")


def check_output(commands: str, expected: str, status: int, output: str) -> None:
    if (status != 0) != ("error" in expected):
        raise Failure(f"{commands}ends with status {status}:\n{output}")
    if re.search(r"^(?!streamcc: warning: the times).*warning: ", output, re.M):
        raise Failure(f"{commands}warns:\n{output}")
    lines = iter(map(squeeze, output.splitlines()))
    for line in expected.splitlines():
        pattern = ".*".join(re.escape(part.strip()) for part in squeeze(line).split("..."))
        if line.strip() != "..." and not any(re.fullmatch(pattern, other) for other in lines):
            raise Failure(f"{commands}does not print\n{line}\nbut\n{output}")


def check_picture(file: Path) -> None:
    """A PNG's rows are filtered, so a blank picture has only a few values."""
    data, packed, at = file.read_bytes(), b"", 8
    while at < len(data):
        length = int.from_bytes(data[at : at + 4], "big")
        if data[at + 4 : at + 8] == b"IDAT":
            packed += data[at + 8 : at + 8 + length]
        at += length + 12
    if len(set(zlib.decompress(packed))) < 8:
        raise Failure(f"{file.name} is blank")


def check_names(student: Student, text: str) -> None:
    """The names in the prose on generated code must be in the files that its commands made."""
    section = text.partition("## In the generated code")[2].partition("\n## ")[0]
    sources = re.findall(r"^streamcc \S+/(\w+\.sk) .*-o mine", section, re.M)
    files = [file for name in sources for file in student.folder.glob(f"mine/{name}.*")]
    if not files:
        raise Failure("it shows no generated code")
    code = "".join(file.read_text(encoding="utf-8") for file in files)
    for name in re.findall(r"(?<!`)`(\w+)`", section):
        if not re.search(rf"\b{name}", code):
            raise Failure(f"the generated code has no '{name}'")


def solve(student: Student, commands: str, name: str, text: str) -> None:
    if f"(solutions/{name})" not in text or f"(exercises/{name})" not in text:
        raise Failure(f"it does not link to the exercise {name} and its solution")
    status, output = student.type(commands)
    if status != 1 or "not yet" not in output:
        raise Failure(f"the check does not refuse the unsolved exercise:\n{output}")
    shutil.copy(student.folder / "solutions" / name, student.folder / "mine")


def take(student: Student, lesson: Path, skipped: list[str]) -> None:
    check_references(lesson)
    text = lesson.read_text(encoding="utf-8")
    if not CHECK.search(text):
        raise Failure("it has no exercise")
    for commands, expected in BLOCK.findall(text):
        if slow := [command for command in skipped if command in commands]:
            print(f"skipped: the course's '{slow[0]}' runs in {SLOW[slow[0]]}")
            continue
        if exercise := CHECK.fullmatch(commands):
            solve(student, commands, exercise[1], text)
        check_output(commands, expected, *student.type(commands))
        for name in re.findall(r"=(mine/\w+\.png)", commands):
            check_picture(student.folder / name)
    check_names(student, text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streamcc", type=Path)
    parser.add_argument("numbers", nargs="*", type=int, help="of the lessons; by default all")
    parser.add_argument("--skip", action="append", default=[], choices=SLOW, help="a command")
    options = parser.parse_args()
    lessons = sorted(COURSE.glob("[0-9]*.md"))
    failed = False
    with tempfile.TemporaryDirectory() as checkout:
        student = enrol(options.streamcc, Path(checkout))
        for page in [
            *COURSE.parent.glob("README.md"),
            *COURSE.parent.glob("*/README.md"),
            *lessons,
        ]:
            try:
                if page not in lessons:
                    check_references(page)
                elif not options.numbers or int(page.name[:2]) in options.numbers:
                    take(student, page, options.skip)
            except Failure as failure:
                print(f"{page}: {failure}")
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
