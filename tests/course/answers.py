#!/usr/bin/env python3
"""Gives the course's check answers other than the solutions: wrong ones, which must get the advice
that fits, and right ones that are written differently. Each is a solution with one edit."""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

from student import COURSE, Student, enrol

RIGHT = ": right"

# By exercise: the text to replace, what to put there, and a part of what the check must say.
ANSWERS = {
    "mix": [
        ("clamp(voice + gain * music, -1, 1)", "voice + gain * music", "not clipped"),
        ("clamp(voice + gain * music, -1, 1)", "min(voice + gain * music, 1)", "not at -1"),
        ("-1, 1);", "0, 1);", "clipped at 0"),
        ("voice + gain * music", "gain * (voice + music)", "music alone"),
        ("gain * music", "0.5 * music", "should be"),
        ("gain * music", "gain * music[instance().x]", "takes no subscript"),
        ("void mix", "void blend", "Keep the names"),
        ("both = clamp", 'printf("at %d\\n", instance().x); both = clamp', RIGHT),
    ],
    "rotate": [
        ("extent(matrix).y - 1 - p.x", "p.x", "the transpose"),
        ("[extent(matrix).y - 1 - p.x][p.y]", "[p.x][extent(matrix).x - 1 - p.y]", "anticlockwise"),
        ("extent(matrix).y", "extent(matrix).x", "the row comes first"),
        ("extent(matrix).y", "2", "out of range"),
        ("extent(matrix).y", "extent(turned).x", RIGHT),
    ],
    "collatz": [
        ("long n", "int n", "Use a long"),
        ("long n = start; //", "uint n = start; //", "should be"),
        (" && steps < limit", "", "must also stop"),
        ("steps < limit", "steps <= limit", "one step more"),
    ],
    "compare": [
        ("worst = max(worst, apart);", "if (apart > worst) worst = apart;", "Do not test"),
        ("abs(a - b)", "a - b", "its abs"),
        ("worst = max(worst, apart)", "worst += apart", "not their sum"),
        ("worst = max", "if (apart > tolerance) worst = max", "over all pairs"),
        ("apart > tolerance", "apart >= tolerance", "exactly"),
        ("worst = max", "worst = 0; worst = max", "every instance resets"),
    ],
    "life": [
        (": wrap", ": clamp", "edge cells repeat"),
        (": wrap", ": zero", "all is dead"),
        (" : wrap", "", "Give `cells` a mode"),
        ("= -here", "= 0", "its own neighbours"),
        ("here == 1 && around == 2", "around == 2", "two rules"),
    ],
    "nearest": [
        ("j != instance().x", "true", "skip j"),
        ("= 1.0 / 0.0", "= 0", "starts at zero"),
        ("= 1.0 / 0.0", "= 1000", "higher than any"),
        ("sqrt(least)", "least", "squares"),
        ("j != instance().x", "any(d != 0)", "by its position"),
    ],
    "jacobi": [
        ("else\n", "\n", "leave out the diagonal"),
        ("columns[k] == row", "k == row_start[row]", "need not be first"),
        ("x[columns[k]]", "x[k]", "x takes a column"),
    ],
    "darts": [
        ("x = random_uniform(seed, counter++)", "x = random_uniform(seed, counter)", "same number"),
        ("(ulong)instance().x * 2 * throws", "0", "depend on the position"),
        (" * 2 * throws", "", "Neighbouring"),
        (" * 2 * throws", " * throws", "Neighbouring"),
        ("y = random_uniform(seed, counter++)", "y = random_uniform(seed, counter)", "by two"),
        ("counter++", "counter", "same dart"),
        ("i = 0", "i = 1", "a throw lost"),
        ("(seed, counter++)", "(7, counter++)", "Another seed"),
        ("x * x + y * y < 1", "x + y < 1", "pi as"),
        ("(ulong)instance().x * 2 * throws", "(ulong)instance().x << 32", RIGHT),
    ],
    "positives": [
        ("so_far - 1", "so_far", "start at 0"),
        ("a > 0", "a >= 0", "Zero is not"),
        ("if (a > 0)", "", "only positives store"),
        ("+= a > 0", "+= a", "counts the positives"),
    ],
    "wave": [
        ("assign(before, u);", "", "starts as zeros"),
        ("swap(before, u);", "", "never changes"),
        ("swap(before, u);", "assign(before, after);", "newest state"),
        ("i = 0", "i = 1", "one step behind"),
        ("swap(", "assign(", RIGHT),
    ],
    "portfolio": [
        ("call, put);", "put, call);", "swapped"),
        ("worth +=", "worth =", "adds its part"),
        ("calls * call + puts * put", "call + put", "one of each"),
    ],
    "upwind": [
        ("wind > 0 ? left : right", "smoke[wind > 0 ? x - 1 : x + 1]", "through its cache"),
        ("left : right", "right : left", "other neighbour"),
        ("left : right", "smoke[x - 1] : smoke[x + 1]", RIGHT),
    ],
    "precondition": [
        ("z = r / diagonal; }", "z = r; }", "plain method"),
        ("rz, z, p", "rz, r, p", "not r + beta p"),
        (" && rz > enough", "", "must stop"),
        ("rz = next;", "", "line by line"),
    ],
}


def is_judged_well(student: Student, name: str, old: str, new: str, verdict: str) -> bool:
    solution = (COURSE / "solutions" / f"{name}.sk").read_text(encoding="utf-8")
    answer = student.folder / "mine" / f"{name}.sk"
    answer.write_text(solution.replace(old, new), encoding="utf-8")
    status, output = student.type(f"./check mine/{name}.sk")
    if old in solution and status == int(verdict != RIGHT) and verdict in output:
        return True
    print(f"{name} with '{new}' for '{old}' should get '{verdict}', and gets:\n{output}")
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streamcc", type=Path)
    parser.add_argument("--first", action="store_true", help="only one answer to each exercise")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as checkout:
        student = enrol(options.streamcc, Path(checkout))
        verdicts = [
            is_judged_well(student, exercise.stem, *answer)
            for exercise in sorted(COURSE.glob("exercises/*.sk"))
            for answer in ANSWERS[exercise.stem][: 1 if options.first else None]
        ]
    print(f"{sum(verdicts)} of {len(verdicts)} answers are judged as they should be")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
