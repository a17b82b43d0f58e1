"""What expectations may use besides Python and its math module: data, and reference arithmetic."""

from __future__ import annotations

import ctypes
import itertools
import math
import random
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .elements import Tolerance

INT_MIN, INT_MAX, UINT_MAX = -(2**31), 2**31 - 1, 2**32 - 1
LONG_MIN, LONG_MAX, ULONG_MAX = -(2**63), 2**63 - 1, 2**64 - 1

# Values at which implementations tend to differ. Each wraps or rounds to its parameter's type.
INTS = [0, 1, -1, 2, -3, 7, 31, 32, 33, 255, -256, 65537, 123456789, INT_MAX, INT_MIN]
LONGS = [0, 1, -1, 3, -7, 63, 64, 65, 2**31, 2**32, -(2**32) - 1, 2**53 + 1, LONG_MAX, LONG_MIN]
REALS = [0.0, -0.0, 1.0, -1.0, 0.1, 2.5, -7.75, 1e-40, 3e38, -3e38, math.inf, -math.inf, math.nan]

# ---- Data ----


@dataclass(frozen=True)
class Blank:
    """A stream of this shape whose contents do not matter."""

    shape: tuple[int, ...]


@dataclass(frozen=True)
class Near:
    value: Any
    tolerance: Tolerance


def blank(*shape: int) -> Blank:
    return Blank(shape)


def near(value: Any, ulps: float = 4, absolute: float = 0) -> Near:
    """Lets the reals of an output differ this much, and its zeros differ in sign."""
    return Near(value, Tolerance(ulps, absolute))


def grid(shape: tuple[int, ...], at: Callable[..., Any], *outer: int) -> Any:
    """Nested lists of at(..., y, x)."""
    if len(outer) == len(shape):
        return at(*outer)
    return [grid(shape, at, *outer, index) for index in range(shape[len(outer)])]


def pairs(**choices: Iterable[Any]) -> dict[str, list[Any]]:
    """Streams that together hold every combination of the choices."""
    return dict(zip(choices, map(list, zip(*itertools.product(*choices.values())))))


def noise(count: int, low: int, high: int) -> list[int]:
    """Integers from low to high in no order, the same ones every run."""
    generator = random.Random(f"{count} {low} {high}")
    return [generator.randint(low, high) for _ in range(count)]


def per_component(function: Callable[..., Any], *vectors: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(map(function, *vectors))


# ---- Arithmetic ----


def f32(value: float) -> float:
    return ctypes.c_float(value).value


def bits(value: float) -> int:
    return int(struct.unpack("I", struct.pack("f", f32(value)))[0])


def signed(value: int, width: int = 32) -> int:
    return (value + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def quotient(a: int, b: int) -> int:
    return math.trunc(Fraction(a, b)) if b else 0


def modulo(a: int, b: int) -> int:
    return a - quotient(a, b) * b


def divide(a: float, b: float) -> float:
    return a / b if b != 0 else a * math.copysign(math.inf, b)


def saturated(value: float, low: int, high: int) -> int:
    return 0 if math.isnan(value) else int(max(low, min(high, value)))


def fmin(a: float, b: float) -> float:
    return b if b < a or math.isnan(a) else a


def fmax(a: float, b: float) -> float:
    return b if b > a or math.isnan(a) else a


def fused(a: float, b: float, c: float) -> float:
    return float(Fraction(a) * Fraction(b) + Fraction(c))


def clamped(items: list[Any], index: int) -> Any:
    return items[max(0, min(len(items) - 1, index))]


def wrapped(items: list[Any], index: int) -> Any:
    return items[index % len(items)]


def mirrored(items: list[Any], index: int) -> Any:
    return wrapped(items + items[::-1], index)


def or_else(items: list[Any], index: int, outside: Any) -> Any:
    return items[index] if 0 <= index < len(items) else outside
