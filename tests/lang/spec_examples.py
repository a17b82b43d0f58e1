#!/usr/bin/env python3
"""Compiles the examples of the language reference.

A `c` block that defines a kernel is a whole file: `example.sk`, unless its first line is a comment
that names it. If it has `// error: TEXT` comments, streamcc must report each text on that line.
A block with a `main` function is a host program, which is linked with the example above it and
run. It must print the `text` block that follows."""

from __future__ import annotations

import argparse
import re
import shlex
import sys
import tempfile
from pathlib import Path

from harness.programs import (
    RUNTIME_HEADERS,
    BuildError,
    build_step,
    execute,
    link_options,
)

SPECIFICATION = Path(__file__).resolve().parents[2] / "lang-spec"
BLOCK = re.compile(r"^```c\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.M | re.S)
KERNEL = re.compile(r"^(kernel|reduce|scan|pipeline) .*\(", re.M)
FILE_NAME = re.compile(r"// (\w+\.(?:sk|br))\n")


def check_errors(code: str, name: str, streamcc: Path, folder: Path) -> None:
    _, _, errors = execute([streamcc, name], folder)
    for number, line in enumerate(code.splitlines(), 1):
        text = line.partition("// error: ")[2]
        if text and not re.search(
            rf"^{name}:{number}:\d+: error: .*{re.escape(text)}", errors, re.M
        ):
            raise BuildError(f"line {number} does not get the error '{text}':\n{errors}")


def check_kernels(code: str, streamcc: Path, folder: Path) -> str:
    """Returns the file's name."""
    named = FILE_NAME.match(code)
    name = named[1] if named else "example.sk"
    (folder / name).write_text(code, encoding="utf-8")
    if "// error: " in code:
        check_errors(code, name, streamcc, folder)
        return name
    status, _, errors = execute([streamcc, name, "-target=scalar,cpu,opencl,cuda"], folder)
    if status != 0 or errors:
        raise BuildError(errors)
    return name


def check_host(
    code: str, wanted: str, kernels: str, options: argparse.Namespace, folder: Path
) -> None:
    (folder / "main.c").write_text(code, encoding="utf-8")
    build_step([options.streamcc, kernels, "-target=scalar"], folder)
    inputs = ["-I", RUNTIME_HEADERS, "main.c", f"{kernels}.c", *link_options(options.runtime)]
    build_step([*shlex.split(options.cc), *inputs, "-o", "main"], folder)
    status, output, errors = execute([folder / "main"], folder)
    if status != 0 or output != wanted:
        raise BuildError(f"it ended with {status}, and printed:\n{output}{errors}")


def check_page(page: Path, options: argparse.Namespace, folder: Path) -> list[bool]:
    """Whether each example passed."""
    text = page.read_text(encoding="utf-8")
    passed = []
    kernels = ""
    for block in BLOCK.finditer(text):
        try:
            if KERNEL.search(block[1]):
                kernels = check_kernels(block[1], options.streamcc, folder)
            elif "int main(" in block[1]:
                check_host(block[1], block[2] or "", kernels, options, folder)
            else:
                raise BuildError("the block has neither a kernel nor a main function")
            passed.append(True)
        except BuildError as error:
            line = text.count("\n", 0, block.start()) + 1
            print(f"FAIL {page.name}:{line}: {error}")
            passed.append(False)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streamcc", type=lambda text: Path(text).absolute(), required=True)
    parser.add_argument("--runtime", type=lambda text: Path(text).absolute(), required=True)
    parser.add_argument("--cc", default="cc -O2")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pages = sorted(SPECIFICATION.glob("*.md"))
        passed = [result for page in pages for result in check_page(page, options, Path(folder))]
    print(f"{sum(passed)} of {len(passed)} examples passed")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
