"""Runs a student's kernel through `streamcc run`, and reads back its results."""

from __future__ import annotations

import ast
import json
import re
import shlex
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Values = dict[str, Any]  # by parameter: a number, or nested lists of numbers

SECONDS_ALLOWED = 60
STRUCT_CODES = {"i4": "i", "u4": "I", "i8": "q", "u8": "Q", "f4": "f", "f8": "d"}


class Wrong(Exception):
    """The answer is wrong, and the text says how."""


@dataclass
class Run:
    results: Values
    command: str  # for the student to repeat
    messages: str  # the compiler's warnings, and what the kernel printed


def shape_of(value: Any) -> list[int]:
    return [len(value), *shape_of(value[0])] if isinstance(value, list) else []


def flatten(value: Any) -> list[float]:
    return [x for item in value for x in flatten(item)] if isinstance(value, list) else [value]


def spell(value: Any) -> str:
    """As `streamcc run` takes it."""
    text = json.dumps(value, separators=(",", ":"))
    return text.strip("[]") if len(shape_of(value)) == 1 else text


def read_npy(path: Path) -> list[Any]:
    data = path.read_bytes()
    start = 10 + int.from_bytes(data[8:10], "little")
    header = ast.literal_eval(data[10:start].decode())
    kind = header["descr"][1:]
    if kind not in STRUCT_CODES:
        raise Wrong(f"'{path.stem}' must keep the type that the exercise gave it.")
    items = [item for (item,) in struct.iter_unpack("<" + STRUCT_CODES[kind], data[start:])]
    for extent in reversed(header["shape"][1:]):
        items = [items[i : i + extent] for i in range(0, len(items), extent)]
    return items


def streamcc(*arguments: str) -> subprocess.CompletedProcess[str]:
    try:
        done = subprocess.run(
            ["streamcc", *arguments],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=SECONDS_ALLOWED,
        )
    except subprocess.TimeoutExpired:
        raise Wrong(f"It ran for {SECONDS_ALLOWED} seconds. Does every loop end?") from None
    if done.returncode == 2:
        raise Wrong(f"{done.stderr}Keep the names and parameters that the exercise came with.")
    if done.returncode != 0:
        raise Wrong(done.stderr.rstrip() or f"streamcc ended with status {done.returncode}.")
    return done


def run(answer: Path, inputs: Values, like: Values) -> Run:
    """Runs the kernel that is named as its file. Its results are shaped as those in `like`."""
    words = ["run", str(answer), answer.stem, "-target=cpu", "-check"]
    words += [f"{name}={spell(value)}" for name, value in inputs.items()]
    streams = [name for name, value in like.items() if isinstance(value, list)]
    for name in streams:
        if name not in inputs:
            words.append(f"{name}=@" + "x".join(map(str, shape_of(like[name]))))
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, f"{name}.npy") for name in streams}
        done = streamcc(*words, *(f"-o={name}={path}" for name, path in files.items()))
        results: Values = {name: read_npy(path) for name, path in files.items()}
    printed = "".join(line for line in done.stdout.splitlines(True) if folder not in line)
    for name in like.keys() - streams:
        found = re.search(rf"^{name} = (\S+)\n", printed, re.M)
        if not found:
            raise Wrong(f"'{name}' must stay a result of one value, as the exercise had it.")
        results[name] = float(found[1])
        printed = printed.replace(found[0], "")
    return Run(results, shlex.join(["streamcc", *words]), done.stderr + printed)
