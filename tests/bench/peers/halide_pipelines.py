"""Compiles the convolution and the matrix product with one of Halide's auto-schedulers.

usage: halide_pipelines.py SCHEDULER float|double FOLDER

As for every contender, sizes are known only at run time. The scheduler is told the likely ones.
"""

import os
import sys
from pathlib import Path

import halide as hl

x, y = hl.Var("x"), hl.Var("y")


def matrix(element: hl.Type, name: str, side: int) -> hl.ImageParam:
    parameter = hl.ImageParam(element, 2, name)
    parameter.set_estimates([(0, side), (0, side)])
    return parameter


def result_of(total: hl.Func, side: int) -> hl.Func:
    """A pure last stage leaves the scheduler free to accumulate in tiles."""
    result = hl.Func("result")
    result[x, y] = total[x, y]
    result.set_estimates([(0, side), (0, side)])
    return result


def convolution() -> tuple[hl.Func, list[hl.ImageParam]]:
    image, weights = matrix(hl.Float(32), "image", 2048), matrix(hl.Float(32), "weights", 5)
    clamped = hl.BoundaryConditions.repeat_edge(image)
    total = hl.Func("total")
    total[x, y] = sum(
        weights[i, j] * clamped[x + i - 2, y + j - 2] for j in range(5) for i in range(5)
    )
    return result_of(total, 2048), [image, weights]


def product(element: hl.Type) -> tuple[hl.Func, list[hl.ImageParam]]:
    a, b = matrix(element, "a", 1024), matrix(element, "b", 1024)
    k = hl.RDom([(0, a.dim(0).extent())])
    total = hl.Func("total")
    total[x, y] = hl.cast(element, 0)
    total[x, y] += a[k.x, y] * b[x, k.x]
    return result_of(total, 1024), [a, b]


def main(scheduler: str, precision: str, folder: str) -> None:
    plugin = f"libautoschedule_{scheduler.lower()}.so"
    hl.load_plugin(str(next(Path(hl.install_dir()).glob(f"lib*/{plugin}"))))
    target = hl.get_host_target()
    options = hl.AutoschedulerParams(scheduler, {"parallelism": str(len(os.sched_getaffinity(0)))})
    element = hl.Float(64 if precision == "double" else 32)
    for name, (result, inputs) in {"convolve": convolution(), "mxm": product(element)}.items():
        pipeline = hl.Pipeline(result)
        pipeline.apply_autoscheduler(target, options)
        pipeline.compile_to_file(f"{folder}/{name}", inputs, f"halide_{name}", target)


if __name__ == "__main__":
    main(*sys.argv[1:])
