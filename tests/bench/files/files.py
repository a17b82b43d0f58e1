"""Times `streamcc run` on large files, beside NumPy, Arrow, Pillow and SciPy.

streamcc is timed as a whole process, with its start and its compiling. The peers are timed
within this one, after their imports. Each figure is the best of several, from the page cache.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas
import pyarrow
import pyarrow.csv
import scipy.io
import scipy.sparse
from PIL import Image

KERNELS = Path(__file__).resolve().with_name("files.sk")
RANDOM = np.random.default_rng(0)

# What is done, the arguments of `streamcc run`, and the peers by name.
Case = tuple[str, str, dict[str, Callable[[], object]]]


def copy_plainly() -> None:
    np.fromfile("x.npy", np.uint8).tofile("out.npy")


def npy_cases() -> Iterator[Case]:
    x = RANDOM.random((16384, 16384), np.float32)
    np.save("x.npy", x)
    peers = {
        "read and write": copy_plainly,
        "NumPy": lambda: np.save("out.npy", np.load("x.npy", mmap_mode="r") * 2),
    }
    yield "1 GiB .npy to .npy", "scale x=x.npy r=out.npy", peers
    yield "the same, inout", "scale_in_place x=x.npy -o out.npy", {"read and write": copy_plainly}
    peers = {"NumPy": lambda: np.ascontiguousarray(np.load("x.npy", mmap_mode="r"), "f4").sum()}
    np.save("x.npy", x.T)
    yield "1 GiB, Fortran order, read", "add_up x=x.npy", peers
    np.save("x.npy", x.astype(">f4"))
    yield "1 GiB, big-endian, read", "add_up x=x.npy", peers
    np.save("x.npy", RANDOM.random((8192, 16384)))
    yield "1 GiB, doubles as floats, read", "add_up x=x.npy", peers


def csv_cases() -> Iterator[Case]:
    x = RANDOM.normal(size=(1_000_000, 10))
    table = pyarrow.table({f"c{i}": x[:, i] for i in range(10)})
    pyarrow.csv.write_csv(table, "x.csv")
    np.save("x.npy", x)
    yield (
        "10M doubles of CSV, read",
        "add_up_double x=x.csv",
        {
            "Arrow": lambda: pyarrow.csv.read_csv("x.csv"),
            "pandas": lambda: pandas.read_csv("x.csv"),
        },
    )
    yield (
        "the same, written",
        "scale_double x=x.npy r=out.csv",
        {"Arrow": lambda: pyarrow.csv.write_csv(table, "out.csv")},
    )


def png_cases() -> Iterator[Case]:
    y, x, channel = np.ogrid[:3000, :4000, :3]
    waves = 128 + 100 * np.sin(x / (90 + 40 * channel)) * np.cos(y / 70)
    pixels = (waves + RANDOM.normal(0, 2, waves.shape)).astype(np.uint8)
    Image.fromarray(pixels).save("x.png")
    np.save("x.npy", pixels)
    yield (
        "4000x3000 PNG as floats, read",
        "add_up_pixels pixel=x.png",
        {"Pillow": lambda: np.asarray(Image.open("x.png")) / np.float32(255)},
    )
    yield (
        "the same, written",
        "invert pixel=x.npy r=out.png",
        {"Pillow": lambda: Image.fromarray(255 - pixels).save("out.png")},
    )


def matrix_cases() -> Iterator[Case]:
    matrix = scipy.sparse.random(500_000, 500_000, 2e-5, "csc", random_state=RANDOM)
    scipy.io.mmwrite("x.mtx", matrix)
    yield (
        "5M entries of .mtx, to CSR",
        "add_up_matrix values=x.mtx columns=x.mtx row_start=x.mtx",
        {"SciPy": lambda: scipy.io.mmread("x.mtx").tocsr()},
    )


GROUPS = {"npy": npy_cases, "csv": csv_cases, "png": png_cases, "mtx": matrix_cases}


def measure(action: Callable[[], object], repeats: int) -> str:
    times = []
    for _ in range(repeats):
        for old in Path().glob("out.*"):
            old.unlink()
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    sizes = "".join(f", {new.stat().st_size / 1e6:.0f} MB" for new in Path().glob("out.*"))
    return f"{min(times):.2f} s{sizes}"


def report(streamcc: Path, case: Case, repeats: int) -> None:
    title, arguments, peers = case
    command = ["time", "-f%M", "-opeak", streamcc, "run", KERNELS, *arguments.split()]
    ours = measure(lambda: subprocess.run(command, check=True, capture_output=True), repeats)
    line = f"{title}: streamcc {ours}, peak {int(Path('peak').read_text()) >> 10} MiB"
    for name, action in peers.items():
        line += f"; {name} {measure(action, repeats)}"
    print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streamcc", type=Path)
    parser.add_argument("formats", nargs="*", help=f"some of {', '.join(GROUPS)}")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    streamcc = options.streamcc.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in options.formats or GROUPS:
            for case in GROUPS[name]():
                report(streamcc, case, options.repeats)


if __name__ == "__main__":
    main()
