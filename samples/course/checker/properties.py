"""The checks that no table of expected numbers can make."""

from __future__ import annotations

import math
import tempfile
from pathlib import Path
from statistics import fmean, pvariance

from .judge import UNSOLVED
from .running import Wrong, run, streamcc

THROWERS, THROWS = 4096, 250
CHANCE = math.pi / 4
LEEWAY = 5  # in standard errors: a right answer falls outside about once in a million times


def throw(answer: Path, seed: int) -> list[int]:
    done = run(answer, {"seed": seed, "throws": THROWS}, {"hits": [0] * THROWERS})
    if not any(done.results["hits"]):
        raise Wrong(UNSOLVED)
    return list(done.results["hits"])


def check_darts(answer: Path) -> None:
    """Any numbering of the draws is right if the hits are independent and binomial."""
    hits = throw(answer, 1)
    mean, variance = fmean(hits), pvariance(hits)
    binomial = THROWS * CHANCE * (1 - CHANCE)
    if variance == 0:
        raise Wrong(f"Every instance counts {hits[0]}. Make the counter depend on the position.")
    if fmean(abs(a - b) for a, b in zip(hits, hits[1:])) < math.sqrt(variance):
        raise Wrong(
            "Neighbouring instances count nearly the same, so they share numbers.\n"
            "Each needs a range of counters of its own, long enough for two draws a throw."
        )
    if abs(mean - THROWS * CHANCE) > LEEWAY * math.sqrt(binomial / THROWERS):
        on_diagonal = abs(mean / THROWS - math.sqrt(0.5)) < 0.01
        raise Wrong(
            f"The hits give pi as {4 * mean / THROWS:.3f}.\n"
            + (
                "x and y are the same number, since the same counter gives the same draw."
                if on_diagonal
                else "Throw `throws` darts, and count those with x * x + y * y < 1."
            )
        )
    if abs(variance / binomial - 1) > LEEWAY * math.sqrt(2 / THROWERS):
        raise Wrong(
            f"The counts have a variance of {variance:.0f}, where {binomial:.0f} is expected, so "
            "throws share numbers.\nMove the counter on by two for each throw."
        )
    if throw(answer, 2) == hits:
        raise Wrong("Another seed gives the same counts. Pass `seed` to random_uniform.")


def check_window(answer: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        streamcc(str(answer), "-target=spu", "-o", folder)
        lines = Path(folder, f"{answer.name}.spu.c").read_text(encoding="utf-8").splitlines()
    if not any("SK_SPU_WINDOW" in line and "smoke" in line for line in lines):
        raise Wrong(
            "The numbers are right, but an SPE would read `smoke` through its cache.\n"
            "For a window, no subscript may depend on `wind`. Read first, and choose afterwards."
        )
