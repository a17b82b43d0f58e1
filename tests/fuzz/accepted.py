"""Gives the C compiler what streamcc makes of each input that it accepts from a fuzzer's corpus.

usage: accepted.py STREAMCC CORPUS_DIR
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "runtime" / "include"
OPTIONS = ([], ["-strict"], ["-check"], ["-fast"], [])
TARGETS = ("scalar", "sse", "opencl", "avx2", "scalar", "avx512", "sse")
C = ["cc", "-fsyntax-only", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", f"-I{INCLUDE}"]
OPENCL = ["clang", "-fsyntax-only", "-w", "-cl-std=CL1.2", "-D__OPENCL_VERSION__=120"]


def check(streamcc: str, path: Path) -> bool | None:
    """None if streamcc refuses it. The target and the options follow from its length."""
    content = path.read_bytes()
    target = TARGETS[len(content) % len(TARGETS)]
    options = [f"-target={target}", *OPTIONS[len(content) % len(OPTIONS)]]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "fuzz.sk"
        source.write_bytes(content)
        made = subprocess.run([streamcc, source, "-o", folder, *options], capture_output=True)
        if made.returncode == 1:
            return None
        command = [*OPENCL, f"{source}.cl"] if target == "opencl" else [*C, f"{source}.c"]
        last = made if made.returncode else subprocess.run(command, capture_output=True)
        if last.returncode:
            print(path, *options, last.stderr.decode(errors="replace")[:600], flush=True)
        return last.returncode == 0


def main(streamcc: str, corpus: Path) -> int:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(partial(check, streamcc), sorted(corpus.iterdir())))
    print(f"{results.count(True)} compile, {results.count(False)} do not, "
          f"and streamcc refuses {results.count(None)}")
    return int(False in results or True not in results)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
