"""Writes random pipelines, and beside each a C function that takes the same steps one by one.

usage: generate.py FIRST_SEED COUNT PIPELINES.sk REFERENCES.c
"""

import random
import re
import sys
from pathlib import Path

# A step in a pipeline, and in C where it differs. $x and $y are sources, $r and $s distinct
# destinations, and $k a value. Any source may be a destination too.
MAPS: list[str] = [
    "scale($k, $x, $r)",
    "join($x, $y, $r)",
    "update($x, $r)",
    "split($x, $r, $s)",
    "placed($x, $r)",
    "trade($x, $r, $s)",
    "braid($x, $y, $r, $s)",
    "tap($x, $r, &k)",
    "widen($x, $y, pairs); narrow(pairs, $r)",
    "narrow(pairs, $r)",
    "measure($x, column, $r)",
    "measure($x, $y, $r)",
    "sparse(int2(steps, 1), $x, $r)",
    "record($x, records); recall(records, $r)",
    "count_bits($x, $r)",
    "shorten($x, bytes); lengthen(bytes, $y, $r)",
]
STENCILS: list[str] = [
    "clamped($x, $r)",
    "wrapped($x, $r)",
    "mirrored($x, $r)",
    "zeroed($x, $r)",
    "guarded($x, $r)",
    "window(2, $x, $r)",
    "window(steps, $x, $r)",
    "leap($x, $r)",
    "record($x, records); consult(records, $r)",
    "follow($x, $y, $r)",
    "floored($x, $r)",
    "branch($x, $y, $r, $s)",
    "shrink($x, small); grow(small, $y, $r)",
]
OTHERS: list[str] = [
    "swap($r, $s)",
    "swap($r, $s)",
    "assign($r, $x)",
    "total($x, &k)",
    "total($x, &sum); scale(sum, $y, $r)",
    "latest($x, &k)",
    "checksum($x, &check); offset(check + 100, $y, $r)",
    "rows($x, column); join($y, column, $r)",
    "running($x, $r)",
    "flip($x, $r)",
    "pick($x, $r, &count); k = (T)(count % 5)",
    "nested($x, $r, &sum)",
    "scale(3, $x, u); tally(u, column); join($y, column, $r)",
]
VIEWS: list[str] = [
    "update(LEFT($x), RIGHT($r))",
    "join(LEFT($x), RIGHT($y), LEFT($r))",
    "split(LEFT($x), LEFT($r), RIGHT($r))",
    "clamped(reshape($x, shape(d, w, h)), transpose($r))",
    "assign(small, stride($x, shape(2, 2)))",
    "assign(LEFT($r), RIGHT($x))",
    "swap(LEFT($r), RIGHT($s))",
    "join(resize(small, shape($x)), $y, $r)",
    "update(small, evens)",
    "trade($x, reshape($r, shape(a)), $s)",
    "nested(LEFT($x), RIGHT($r), &k)",
]

VARIABLES = """steps = steps < 0 || steps > 9 ? 2 : steps;
    int d = extent(a).z, h = extent(a).y, w = extent(a).x;
    T sum = k;
    uchar check = 0;
    ulong count = 0;"""
# The type of each in a pipeline and in C, and its shape.
TEMPORARIES: dict[str, tuple[str, str, str]] = {
    "t": ("T", "ELEMENT", "shape(a)"),
    "u": ("T", "ELEMENT", "shape(a)"),
    "small": ("T", "ELEMENT", "shape(d, (h + 1) / 2, (w + 1) / 2)"),
    "column": ("T", "ELEMENT", "shape(d, h, 1)"),
    "pairs": ("double2", "SK_DOUBLE2", "shape(a)"),
    "bytes": ("uchar4", "SK_UCHAR4", "shape(a)"),
    "records": ("Record", "SK_TYPE_Record", "shape(a)"),
}
EVENS = "stride(t, shape(2, 2))"
MACROS = """
#define LEFT(s) box(s, shape(0), shape(d, h, w / 2))
#define RIGHT(s) box(s, shape(w - w / 2), shape(d, h, w / 2))
"""


class Writer:
    """Makes the statements of one pipeline, with & before the scalars that C passes by address."""

    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.last = "a"

    def step(self) -> str:
        kinds = [MAPS, STENCILS, OTHERS, VIEWS]
        text = self.dice.choice(self.dice.choices(kinds, [4, 5, 3, 1.5])[0])
        first, second = self.dice.sample(["b", "c", "t", "t", "u", "u"], 2)
        second = second if second != first else "b"
        sources = ["a", "b", "c", "t", "u"]
        names = {
            "x": self.last if self.dice.random() < 0.7 else self.dice.choice(sources),
            "y": self.dice.choice(sources),
            "r": first,
            "s": second,
            "k": self.dice.choice(["k", "3"]),
        }
        self.last = first if "$r" in text else self.last
        return re.sub(r"\$(\w)", lambda hole: names[hole[1]], text) + ";"

    def block(self, length: int, depth: int) -> list[str]:
        lines: list[str] = []
        for _ in range(length):
            form = self.dice.random() if depth < 2 else 1
            if form > 0.2:
                lines.append(self.step())
                continue
            inner = self.block(self.dice.randint(1, 3), depth + 1)
            if form < 0.06:
                lines += ["if (k > sum) {", *inner, "} else {", self.step(), "}"]
            else:
                leaving = ["if (i == 1) break;", self.step()] if form < 0.09 else []
                lines += ["for (int i = 0; i < steps; i++) {", *inner, *leaving, "}"]
        return lines

    def body(self) -> list[str]:
        return [*self.block(self.dice.randint(3, 9), 0), f"update({self.last}, c);"]


def as_pipeline(name: str, body: list[str]) -> str:
    head = f"pipeline void {name}(int steps, T a<>, inout T b<>, out T c<>, inout T k) {{"
    streams = [f"{kind} {stream}<{shape}>;" for stream, (kind, _, shape) in TEMPORARIES.items()]
    lines = [VARIABLES, *streams, f"T evens<> = {EVENS};", "update(b, t);", *body]
    return "\n    ".join([head, *lines]).replace("&", "") + "\n}\n"


def as_reference(name: str, body: list[str]) -> str:
    head = f"static void {name}_reference(int steps, sk_stream *a, sk_stream *b, sk_stream *c, T *result) {{"
    streams = [
        f"sk_stream *{stream} = trial_keep(sk_stream_new({kind}, {shape}));"
        for stream, (_, kind, shape) in TEMPORARIES.items()
    ]
    lines = ["T k = *result;", VARIABLES, *streams, f"sk_stream *evens = {EVENS};", "update(b, t);"]
    ending = ["*result = k;", *(f"(void){name};" for name in ["sum", "check", "count", "evens", *TEMPORARIES])]
    text = "\n    ".join([head, *lines, *body, *ending]) + "\n}\n"
    return re.sub(r"\bshape\(([a-z])\)", r"sk_stream_shape(\1)", text)


def main() -> None:
    first, count = int(sys.argv[1]), int(sys.argv[2])
    bodies = {f"p{seed}": Writer(seed).body() for seed in range(first, first + count)}
    pipelines = [as_pipeline(name, body) for name, body in bodies.items()]
    stages = Path(__file__).with_name("stages.skh").read_text()
    Path(sys.argv[3]).write_text("\n".join([stages, MACROS, *pipelines]))
    references = [as_reference(name, body) for name, body in bodies.items()]
    table = [f'    {{"{name}", {name}, {name}_reference}},' for name in bodies]
    Path(sys.argv[4]).write_text(
        "\n".join(
            [f'#include "{Path(sys.argv[3]).name}.h"', '#include "reference.h"', MACROS, *references]
            + ["const trial trials[] = {", *table, "    {0},", "};", ""]
        )
    )


if __name__ == "__main__":
    main()
