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
VARIANCE = THROWS * CHANCE * (1 - CHANCE)  # of one instance's hits
LEEWAY = 5  # in standard errors: a right answer falls outside about once in a million times


def throw(answer: Path, seed: int) -> list[int]:
    done = run(answer, {"seed": seed, "throws": THROWS}, {"hits": [0] * THROWERS})
    if not any(done.results["hits"]):
        raise Wrong(UNSOLVED)
    return list(done.results["hits"])


def check_counters(hits: list[int]) -> None:
    spread = pvariance(hits)
    if spread == 0:
        raise Wrong(f"Every instance counts {hits[0]}. Make the counter depend on the position.")
    if set(hits) == {0, THROWS}:
        raise Wrong("An instance throws the same dart every time. Move the counter on.")
    if fmean(abs(a - b) for a, b in zip(hits, hits[1:])) < math.sqrt(spread):
        raise Wrong(
            "Neighbouring instances count nearly the same, so they share numbers.\n"
            "Each needs a range of counters of its own, long enough for two draws a throw."
        )


def check_mean(hits: list[int]) -> None:
    share = fmean(hits) / THROWS
    if abs(share - CHANCE) <= LEEWAY * math.sqrt(VARIANCE / THROWERS) / THROWS:
        return
    if abs(share - math.sqrt(0.5)) < 0.01:
        advice = "x and y are the same number, since the same counter gives the same draw."
    elif abs(share - CHANCE) < 0.03:
        advice = "That is too far off for so many darts. Is a throw lost, or a counter used twice?"
    else:
        advice = "Throw `throws` darts, and count those with x * x + y * y < 1."
    raise Wrong(f"The hits give pi as {4 * share:.3f}.\n{advice}")


def check_darts(answer: Path) -> None:
    """Any numbering of the draws is right if the hits are independent and binomial."""
    hits = throw(answer, 1)
    check_counters(hits)
    check_mean(hits)
    if abs(pvariance(hits) / VARIANCE - 1) > LEEWAY * math.sqrt(2 / THROWERS):
        raise Wrong(
            f"The counts have a variance of {pvariance(hits):.0f}, where {VARIANCE:.0f} is "
            "expected, so throws share numbers.\nMove the counter on by two for each throw."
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
