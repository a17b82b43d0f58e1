"""One call of a kernel: its arguments as bytes, and the verdict on what came back."""

from __future__ import annotations

import inspect
import math
import re
from dataclasses import dataclass, field
from typing import Any

from .elements import Tolerance
from .signatures import Kernel, Parameter, Role
from .vocabulary import Blank, Near

# Fills outputs beforehand, so that an element that is never written shows.
POISON = b"\xa5"

STATUSES = "OK ARGUMENT TYPE SHAPE RANGE ASSERT CHECK MEMORY TARGET DEVICE".split()


@dataclass
class Argument:
    parameter: Parameter
    shape: tuple[int, ...]
    before: list[bytes]
    after: list[bytes] | None  # None where the test expects nothing
    tolerance: Tolerance | None = None

    def reorder(self, order: list[int]) -> None:
        self.shape = (len(order),)
        self.before = [self.before[i] for i in order]
        self.after = self.after and [self.after[i] for i in order]

    def difference(self, data: bytes, wanted: list[bytes]) -> str | None:
        if data == b"".join(wanted):
            return None
        element = self.parameter.element
        size = element.layout.size
        for index, expected in enumerate(wanted):
            got = data[index * size : (index + 1) * size]
            if got != expected and not element.agree(got, expected, self.tolerance):
                unpack = element.layout.unpack
                return f"{self.parameter.name}[{index}] is {unpack(got)}, not {unpack(expected)}"
        return None


@dataclass
class Reply:
    status: int
    message: str
    contents: list[bytes]
    printed: str


@dataclass
class Case:
    kernel: Kernel
    line: int
    domain: tuple[int, ...]
    arguments: list[Argument]
    status: str = "OK"
    words: tuple[str, ...] = ()
    writes_nothing: bool = False
    printed: list[str] = field(default_factory=list)

    def fails(self, status: str, *words: object) -> Case:
        """The call returns SK_ERROR_<status>, with each of the words in its message."""
        self.status, self.words = status, tuple(map(str, words))
        return self

    def is_refused(self, status: str, *words: object) -> Case:
        """Likewise, before anything is written."""
        self.writes_nothing = True
        return self.fails(status, *words)

    def prints(self, lines: list[str]) -> Case:
        """Instances may print in any order."""
        self.printed = lines
        return self

    def faults(self, reply: Reply) -> list[str]:
        if STATUSES[reply.status] != self.status:
            return [f"the status is {STATUSES[reply.status]}, not {self.status}: {reply.message}"]
        faults = [
            f"'{word}' is missing from: {reply.message}"
            for word in self.words
            if not re.search(rf"(?<![\w-]){re.escape(word)}(?!\w)", reply.message)
        ]
        if sorted(reply.printed.splitlines()) != sorted(self.printed):
            faults.append(f"it printed {reply.printed[:500]!r}")
        found = map(self.argument_fault, self.arguments, reply.contents)
        return faults + [fault for fault in found if fault]

    def argument_fault(self, argument: Argument, data: bytes) -> str | None:
        if self.writes_nothing or argument.parameter.role in (Role.VALUE, Role.IN, Role.GATHER):
            return argument.difference(data, argument.before)
        if self.status != "OK":
            return None
        if argument.after is None:
            return f"the test expects nothing of {argument.parameter.name}"
        return argument.difference(data, argument.after)


def shape_of(value: Any) -> tuple[int, ...]:
    if isinstance(value, Blank):
        return value.shape
    if not isinstance(value, list):
        return ()
    return (len(value), *(shape_of(value[0]) if value else ()))


def flatten(value: Any) -> list[Any]:
    return [item for row in value for item in flatten(row)] if isinstance(value, list) else [value]


def convert(parameter: Parameter, value: Any) -> Any:
    if isinstance(value, list):
        return [convert(parameter, item) for item in value]
    return parameter.element.convert(value)


class Binder:
    """Turns the named values of an expectation into a kernel's arguments."""

    def __init__(self, kernel: Kernel, given: dict[str, Any]) -> None:
        self.parameters = {parameter.name: parameter for parameter in kernel.parameters}
        known = {"domain", *self.parameters, *(f"{name}_after" for name in self.parameters)}
        if unknown := set(given) - known:
            raise ValueError(f"{kernel.name} has no parameter {unknown.pop()}")
        self.given = {k: v.value if isinstance(v, Near) else v for k, v in given.items()}
        self.tolerances = {k: v.tolerance for k, v in given.items() if isinstance(v, Near)}
        shapes = [shape_of(self.given.get(p.name)) for p in kernel.parameters if p.spans_domain]
        self.domain: tuple[int, ...] = given.get("domain") or max(
            filter(None, shapes), key=math.prod
        )

    def operand(self, name: str, count: int) -> list[Any]:
        """What a function's argument of this name is, for each of `count` elements."""
        if name == "at":
            return list(range(count))
        parameter = self.parameters[name]
        value = convert(parameter, self.given[name])
        if parameter.spans_domain and isinstance(value, list):
            return flatten(value)
        return [value] * count

    def pack(self, parameter: Parameter, value: Any, count: int) -> list[bytes] | None:
        if value is None or isinstance(value, Blank):
            return None
        if callable(value):
            operands = [self.operand(name, count) for name in inspect.signature(value).parameters]
            values = list(map(value, *operands))
        else:
            values = flatten(value) if isinstance(value, list) else [value] * count
        if len(values) != count:
            raise ValueError(f"{parameter.name} has {len(values)} elements, not {count}")
        return [parameter.element.pack(item) for item in values]

    def bind(self, parameter: Parameter) -> Argument:
        name = parameter.name
        is_result = parameter.role in (Role.OUT, Role.REDUCE, Role.REDUCE_STREAM)
        before = None if is_result else self.given[name]
        after_name = name if is_result else f"{name}_after"
        shape = (shape_of(self.given.get(name)) or self.domain) if parameter.is_stream else ()
        count = math.prod(shape)
        poison = [POISON * parameter.element.layout.size] * count
        return Argument(
            parameter,
            shape,
            self.pack(parameter, before, count) or poison,
            self.pack(parameter, self.given.get(after_name), count),
            self.tolerances.get(after_name),
        )


def make_case(kernel: Kernel, line: int, given: dict[str, Any]) -> Case:
    binder = Binder(kernel, given)
    return Case(kernel, line, binder.domain, [binder.bind(p) for p in kernel.parameters])


def repeat_streams(case: Case) -> Case:
    """Moves each element through the lanes of several tiles and a tail. A few elements also fill a
    whole tile each, since vector code takes other paths where all lanes agree."""
    count = math.prod(case.domain)
    uniform = [i for i in range(min(count, 8)) for _ in range(128)]
    mixed = [(i + i // count) % count for i in range(max(2 * count, 300) | 1)]
    for argument in case.arguments:
        if argument.parameter.spans_domain:
            argument.reorder(uniform + mixed)
    return case
