#!/usr/bin/env python3
"""Checks in gcc's assembly that a sample's hottest NEON loop is vector code, and has no spills."""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "runtime" / "include"
VECTOR_ARITHMETIC = re.compile(r"\tf(add|sub|mul|mla|mls)\tv\d+\.(4s|2d)")
SCALAR_ARITHMETIC = re.compile(r"\tfn?(add|sub|mul|madd|msub)\t[sd]\d+")
SPILL = re.compile(r"\tst(u?r|p)\tq\d+.*\[sp")
RELOAD = re.compile(r"\tld(u?r|p)\tq\d+.*\[sp")
MOST_RELOADS = 4  # of values that the loop does not change
BRANCH = re.compile(r"\t(?:b\w{0,2}|[ct]bn?z)\t(?:.*, )?(\.L\d+)$")


def first_variants(source: str, assembly: str) -> dict[str, list[str]]:
    """The instructions of the variant that the runtime prefers, for each kernel."""
    names = re.findall(r"sk_variant \w+_neon\[\] = \{\s+\{\.run = (\w+)", source)
    return {n: assembly.split(f"\n{n}:\n")[1].split("\t.size")[0].split("\n") for n in names}


def inner_loops(lines: list[str]) -> list[list[str]]:
    """From a label to a branch back to it, with no other such pair between."""
    labels = {line[:-1]: at for at, line in enumerate(lines) if line.endswith(":")}
    jumps = ((BRANCH.match(line), at) for at, line in enumerate(lines))
    spans = [(labels[jump[1]], at) for jump, at in jumps if jump and labels[jump[1]] < at]
    inner = [a for a in spans if not any(a[0] <= b[0] and b[1] < a[1] for b in spans)]
    return [lines[start : end + 1] for start, end in inner]


def count(pattern: re.Pattern[str], lines: list[str]) -> int:
    return sum(bool(pattern.match(line)) for line in lines)


def check(streamcc: str, cc: str, kernels: Path, folder: Path) -> bool:
    subprocess.run([streamcc, kernels, "-target=neon", "-o", folder], check=True)
    source = folder / f"{kernels.name}.c"
    assembly = subprocess.check_output([cc, "-O2", "-S", "-I", INCLUDE, source, "-o", "-"], text=True)
    variants = first_variants(source.read_text(), assembly)
    passed = bool(variants)
    if not passed:
        print(f"{source.name} has no table of variants")
    for name, lines in variants.items():
        loop = max(inner_loops(lines), key=lambda body: count(VECTOR_ARITHMETIC, body))
        patterns = (VECTOR_ARITHMETIC, SCALAR_ARITHMETIC, SPILL, RELOAD)
        vector, scalar, spills, reloads = (count(pattern, loop) for pattern in patterns)
        print(f"{name}: {vector} vector and {scalar} scalar, {spills} spills, {reloads} reloads")
        passed &= vector > 0 and scalar == 0 and spills == 0 and reloads <= MOST_RELOADS
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streamcc")
    parser.add_argument("cc")
    parser.add_argument("kernels", nargs="+", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = [check(arguments.streamcc, arguments.cc, k, Path(folder)) for k in arguments.kernels]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
