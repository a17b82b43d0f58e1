"""Runs the Python in a kernel file's `//>` comments, which gives its cases and its options."""

from __future__ import annotations

import inspect
import math
from pathlib import Path
from typing import Any

from . import vocabulary
from .cases import Case, make_case, repeat_streams
from .signatures import Kernel, read_kernels

MARK = "//> "


def calling_line() -> int:
    """The line of the file's outermost statement that is being run."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    assert frame
    return frame.f_lineno


class Expectations:
    def __init__(self, path: Path) -> None:
        # Old Brook files have Latin-1 in their comments.
        source = path.read_text(encoding="latin-1")
        self.path = path
        self.lines = source.split("\n")
        self.kernels = read_kernels(source)
        self.cases: list[Case] = []
        self.option_sets: list[tuple[str, ...]] = []
        self.environment: dict[str, str] = {}
        self.diagnostic_words: tuple[str, ...] = ()

        script = [line[len(MARK) :] if line.startswith(MARK) else "" for line in self.lines]
        verbs = (
            self.once,
            self.each,
            self.place,
            self.compile_with,
            self.run_with,
            self.does_not_compile,
        )
        names = {**vars(math), **vars(vocabulary), **{verb.__name__: verb for verb in verbs}}
        exec(compile("\n".join(script), str(path), "exec"), names)

    def kernel_above(self) -> Kernel:
        line = calling_line()
        return [kernel for kernel in self.kernels if kernel.line < line][-1]

    def once(self, **given: Any) -> Case:
        """Calls the kernel above with these arguments."""
        self.cases.append(make_case(self.kernel_above(), calling_line(), given))
        return self.cases[-1]

    def each(self, **given: Any) -> Case:
        """Likewise, with the streams repeated. The kernel must not depend on its position."""
        return repeat_streams(self.once(**given))

    def place(self, code: str) -> str:
        """`file:line` of the nearest line of code above that holds this text."""
        above = enumerate(self.lines[: calling_line()], 1)
        found = [number for number, line in above if code in line and not line.startswith(MARK)]
        return f"{self.path.name}:{found[-1]}"

    def compile_with(self, *options: str) -> None:
        """Each call asks for one more build of the file, which must meet all its expectations."""
        self.option_sets.append(options)

    def run_with(self, **environment: str) -> None:
        """Sets variables of the environment for the file's cases."""
        self.environment.update(environment)

    def does_not_compile(self, *words: str) -> None:
        """streamcc refuses the file, with each of the words in its diagnostics."""
        self.diagnostic_words = words
