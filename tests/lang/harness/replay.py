"""The Python side of replay.c: the C that calls a file's kernels, the requests and the replies."""

from __future__ import annotations

import io
import struct

from .cases import Argument, Case, Reply
from .elements import Element
from .signatures import Kernel, Parameter, Role

# Keeps the kernels' names apart from the C library's.
PREFIX = "k_"

# The type of an argument that is no stream.
PLAIN_BYTES = -1


def stream_elements(kernels: list[Kernel]) -> list[Element]:
    return list(dict.fromkeys(p.element for kernel in kernels for p in kernel.parameters))


def c_argument(index: int, parameter: Parameter) -> str:
    cast = f"*({parameter.element.c_type} *)" if parameter.role is Role.VALUE else ""
    return f"{cast}arguments[{index}]"


def c_call(kernel: Kernel) -> str:
    arguments = [c_argument(*numbered) for numbered in enumerate(kernel.parameters)]
    domain = ["domain"] if kernel.takes_domain else []
    return f"{PREFIX}{kernel.name}({', '.join(domain + arguments)})"


def called_kernels(cases: list[Case]) -> list[Kernel]:
    return list(dict.fromkeys(case.kernel for case in cases))


def c_source(header: str, cases: list[Case]) -> str:
    """Defines what replay.h declares, and holds the header to the layouts of elements.py."""
    kernels = called_kernels(cases)
    elements = stream_elements(kernels)
    lines = ['#include "replay.h"', f'#include "{header}"']
    lines += [f'_Static_assert(sizeof({e.c_type}) == {e.layout.size}, "size");' for e in elements]
    lines += ["const sk_type replay_types[] = {", *(f"{e.constant}," for e in elements), "0};"]
    lines += ["sk_status replay_call(int64_t kernel, sk_shape domain, void *const *arguments) {"]
    lines += [f"if (kernel == {i}) return {c_call(kernel)};" for i, kernel in enumerate(kernels)]
    lines += ["(void)domain;", "(void)arguments;", "return SK_ERROR_ARGUMENT;", "}", ""]
    return "\n".join(lines)


def words(order: str, *values: int) -> bytes:
    """`order` is the struct module's sign for the byte order of the program."""
    return struct.pack(f"{order}{len(values)}q", *values)


def shape_words(order: str, shape: tuple[int, ...]) -> bytes:
    return words(order, len(shape), *shape)


def reordered(order: str, argument: Argument, data: bytes) -> bytes:
    """Between this machine's byte order and the program's, either way."""
    if order == "=":
        return data
    codes = argument.parameter.element.codes.translate(str.maketrans("fdx", "IQB"))
    theirs = struct.Struct(order + codes)
    return b"".join(theirs.pack(*fields) for fields in struct.iter_unpack("=" + codes, data))


def argument_request(order: str, argument: Argument, elements: list[Element]) -> bytes:
    parameter = argument.parameter
    element = elements.index(parameter.element) if parameter.is_stream else PLAIN_BYTES
    data = reordered(order, argument, b"".join(argument.before))
    return words(order, element, len(data)) + shape_words(order, argument.shape) + data


def requests(cases: list[Case], order: str) -> bytes:
    kernels = called_kernels(cases)
    elements = stream_elements(kernels)
    parts = [words(order, len(cases))]
    for case in cases:
        parts += [words(order, kernels.index(case.kernel), len(case.arguments))]
        parts += [shape_words(order, case.domain)]
        parts += [argument_request(order, argument, elements) for argument in case.arguments]
    return b"".join(parts)


def replies(cases: list[Case], data: bytes, output: str, order: str) -> list[Reply]:
    """Fewer than the cases, if the program died."""
    stream = io.BytesIO(data)
    found = []
    for case, printed in zip(cases, output.split("\f")[:-1]):
        status, length = struct.unpack(f"{order}2q", stream.read(16))
        message = stream.read(length).decode()
        contents = [
            reordered(order, argument, stream.read(sum(map(len, argument.before))))
            for argument in case.arguments
        ]
        found.append(Reply(status, message, contents, printed))
    return found
