"""Times each feature's kernel through `streamcc run`: the whole process, and the call within it.

usage: features.py STREAMCC [COUNT...]
"""

import math
import os
import re
import subprocess
import sys
import time
from pathlib import Path

FEATURES = Path(__file__).resolve().parents[1] / "wide" / "features"


def arguments_of(kernel: Path, count: int) -> list[str]:
    """Random inputs, in a square where the kernel has rows."""
    found = re.search(rf"void {kernel.stem}\(([^)]*)\)", kernel.read_text())
    assert found, f"{kernel} has no kernel of its own name"
    side = math.isqrt(count)
    is_square = "[][]" in found[1] or kernel.stem.startswith("view_")
    arguments = [f"-shape={side}x{side}" if is_square else f"-shape={count}"]
    for parameter in found[1].split(","):
        declared = re.fullmatch(r"\s*(?:(\w+) )?\w+ (\w+)(<>|\[\])?.*", parameter, re.DOTALL)
        assert declared, f"cannot read '{parameter}'"
        role, name, brackets = declared.groups()
        half = f"@{side // 2}x{side // 2}" if name == "coarse" else ""
        if role not in ("out", "reduce"):
            arguments.append(f"{name}=random{half}" if brackets else f"{name}=3")
        elif half:
            arguments.append(f"{name}={half}")
    return arguments + ["-strict"] * kernel.stem.endswith("_strict")


def time_run(streamcc: str, kernel: Path, count: int) -> str:
    start = time.perf_counter()
    done = subprocess.run(
        [streamcc, "run", kernel, kernel.stem, *arguments_of(kernel, count)],
        env={**os.environ, "SK_PROFILE": "1"}, capture_output=True, text=True, check=True,
    )
    whole = time.perf_counter() - start
    rows = re.findall(r"^\w+ +(?:avx\w+|sse|neon|scalar) +\d+ +([\d.]+)", done.stderr, re.MULTILINE)
    return f"{1e3 * whole:9.0f} {sum(map(float, rows)):8.2f}"


def main(streamcc: str, counts: list[int]) -> None:
    print(f"{'ms: whole, call':16}", *(f"{count:18}" for count in counts))
    for kernel in sorted(FEATURES.glob("*.sk")):
        print(f"{kernel.stem:16}", *(time_run(streamcc, kernel, count) for count in counts))


if __name__ == "__main__":
    main(sys.argv[1], [int(float(word)) for word in sys.argv[2:]] or [100, 10**4, 10**8])
