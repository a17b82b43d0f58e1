#!/usr/bin/env python3
"""Builds the kernel files of the language tests and runs them on each target, in parallel."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.expectations import Expectations
from harness.programs import SKIPPED, Build, Jit, Outcome, Tools

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
TARGETS = "scalar,sse,avx2,avx512,opencl,cuda"


def full_path(text: str) -> Path:
    return Path(text).absolute()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("paths", nargs="*", type=full_path, default=[HERE], help="kernel files, or folders of them")
    add("--streamcc", type=full_path, required=True, help="the compiler")
    add("--runtime", type=full_path, required=True, help="libstreamrt, shared or static")
    add("--cc", default="cc -O2", help="the C compiler and its flags (default: %(default)s)")
    add("--targets", default=TARGETS, help="default: %(default)s")
    add("--emulator", default="", help="the command that runs what --cc builds, if it needs one")
    add("--spe-model", type=full_path, help="the model's libspe2, for the target spu")
    add("--jit", type=full_path, nargs=2, metavar=("CALLERS", "LIBRARY"),
        help="compile the kernels at run time, with jit_callers and libstreamjit")
    add("--work", type=full_path, default=BUILD / "lang", help="the folder to build in")
    add("--only", choices=("build", "run"), help="do one of the two steps")
    add("--no-skips", action="store_true", help="count a skip as a failure")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    return parser.parse_args()


def find_builds(arguments: argparse.Namespace, tools: Tools) -> Iterator[Build]:
    for given in arguments.paths:
        for path in sorted(given.rglob("*")) if given.is_dir() else [given]:
            if path.suffix in (".sk", ".br"):
                file = Expectations(path)
                for options in file.option_sets or [()]:
                    folder = re.sub(r"[^\w.-]", "_", path.name + "".join(options))
                    yield Build(tools, file, options, arguments.work / folder)


def report(name: str, outcome: Outcome) -> None:
    if outcome.faults:
        print(f"FAIL {name}", *outcome.faults, sep="\n    ", flush=True)
    elif outcome.skipped:
        print(f"skip {name}: {outcome.skipped}", flush=True)


def main() -> int:
    arguments = parse_arguments()
    targets = arguments.targets.split(",")
    tools = Tools(
        arguments.streamcc,
        arguments.runtime,
        shlex.split(arguments.cc),
        targets,
        shlex.split(arguments.emulator),
        arguments.spe_model,
        Jit(*arguments.jit) if arguments.jit else None,
    )
    builds = list(find_builds(arguments, tools))
    outcomes = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        made = pool.map(
            lambda build: Outcome() if arguments.only == "run" else build.make(), builds
        )
        runs = []
        for build, outcome in zip(builds, made):
            if arguments.only != "run":
                report(build.name, outcome)
                outcomes.append(outcome)
            if arguments.only != "build" and not outcome.faults and build.has_programs:
                runs += [(f"{build.name} on {t}", pool.submit(build.run, t)) for t in targets]
        for name, run in runs:
            report(name, run.result())
            outcomes.append(run.result())

    failed = sum(bool(outcome.faults) for outcome in outcomes)
    skipped = sum(bool(outcome.skipped and not outcome.faults) for outcome in outcomes)
    passed = len(outcomes) - failed - skipped
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    if failed or not outcomes or (skipped and arguments.no_skips):
        return 1
    return 0 if passed else SKIPPED


if __name__ == "__main__":
    sys.exit(main())
