"""Reads the structs and the entry points of a test file, which must spell them without macros."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum, auto

from .elements import Element, built_in_elements

COMMENT = re.compile(r"//.*|/\*[\s\S]*?\*/")
STRUCT = re.compile(r"typedef\s+struct\s*\w*\s*\{([^}]*)\}\s*(\w+)\s*;")
ENTRY = re.compile(
    r"^(?=.*\bvoid\b)(?:(?:kernel|reduce|scan|static|void)\s+)+(\w+)\(([^{;]*)\)\s*\{", re.M
)
PARAMETER = re.compile(r"([\w\s]+?)\s+(\w+)\s*(<\s*>|\[.*)?(?:\s*:\s*\w+)?", re.S)
QUALIFIERS = {"in", "iter", "const", "out", "inout", "reduce", "vout"}


class Role(Enum):
    VALUE = auto()
    IN = auto()
    OUT = auto()
    INOUT = auto()
    GATHER = auto()
    SCATTER = auto()
    VOUT = auto()
    REDUCE = auto()
    REDUCE_STREAM = auto()


@dataclass(frozen=True)
class Parameter:
    name: str
    role: Role
    element: Element

    @property
    def is_stream(self) -> bool:
        """Whether C passes an sk_stream."""
        return self.role not in (Role.VALUE, Role.REDUCE)

    @property
    def spans_domain(self) -> bool:
        return self.role in (Role.IN, Role.OUT, Role.INOUT)


@dataclass(frozen=True)
class Kernel:
    name: str
    line: int
    parameters: tuple[Parameter, ...]

    @property
    def takes_domain(self) -> bool:
        return not any(parameter.spans_domain for parameter in self.parameters)


def type_name(words: list[str]) -> str:
    """Turns `unsigned short int` and the like into one word."""
    rest = [word for word in words if word not in QUALIFIERS | {"signed", "unsigned"}]
    return ("u" if "unsigned" in words else "") + (rest[0] if rest else "int")


def read_members(body: str, elements: dict[str, Element]) -> tuple[Element, ...]:
    members = []
    for declaration in body.split(";")[:-1]:
        *words, declarators = re.sub(r",\s+", ",", declaration).split()
        for declarator in declarators.split(","):
            member = elements[type_name(words)]
            for length in reversed(re.findall(r"\[(\d+)\]", declarator)):
                member = Element("an array", "", "", (member,) * int(length))
            members.append(member)
    return tuple(members)


def role_of(words: list[str], brackets: str) -> Role:
    if brackets.startswith("["):
        return Role.SCATTER if {"out", "inout"} & set(words) else Role.GATHER
    if "vout" in words:
        return Role.VOUT
    if "reduce" in words:
        return Role.REDUCE_STREAM if brackets else Role.REDUCE
    if "out" in words:
        return Role.OUT
    if "inout" in words:
        return Role.INOUT
    return Role.IN if brackets else Role.VALUE


def read_parameter(text: str, elements: dict[str, Element], scans: bool) -> list[Parameter]:
    """As C has it: a scan's result is an output, and a count follows a vout."""
    match = PARAMETER.fullmatch(re.sub(r"^vout\[\d*\]", "vout", text.strip()))
    if not match:
        raise ValueError(f"cannot read the parameter '{text}'")
    words = match[1].split()
    role = Role.OUT if scans and "reduce" in words else role_of(words, match[3] or "")
    count = [Parameter(f"{match[2]}_count", Role.REDUCE, elements["ulong"])]
    own = Parameter(match[2], role, elements[type_name(words)])
    return [own, *count] if role is Role.VOUT else [own]


def read_kernels(source: str) -> list[Kernel]:
    code = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source)
    elements = built_in_elements()
    for body, name in STRUCT.findall(code):
        elements[name] = Element(name, f"SK_TYPE_{name}", "", read_members(body, elements))
    kernels = []
    for entry in ENTRY.finditer(code):
        texts = filter(str.strip, re.split(r",(?![^()]*\))", entry[2]))
        scans = entry[0].startswith("scan")
        parameters = tuple(p for text in texts for p in read_parameter(text, elements, scans))
        kernels.append(Kernel(entry[1], code.count("\n", 0, entry.start()) + 1, parameters))
    return kernels
