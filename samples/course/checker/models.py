"""What each exercise must compute. With `slip`, what a usual mistake computes instead."""

from __future__ import annotations

import math

from .running import Values

Vector = list[float]


def mix(gain: float, voice: Vector, music: Vector, slip: str = "") -> Values:
    low = -math.inf if slip in ("unclipped", "top") else 0 if slip == "saturated" else -1
    high = math.inf if slip == "unclipped" else 1
    sums = [gain * (v + m) if slip == "both" else v + gain * m for v, m in zip(voice, music)]
    return {"both": [min(max(x, low), high) for x in sums]}


def rotate(matrix: list[list[int]], slip: str = "") -> Values:
    turned = [list(row) for row in zip(*(matrix if slip else matrix[::-1]))]
    return {"turned": turned[::-1] if slip == "anticlockwise" else turned}


def collatz(limit: int, start: list[int], slip: str = "") -> Values:
    def steps(n: int) -> int:
        count = 0
        while count < limit + (slip == "one over") or slip == "no limit":
            if n == 1 or (n < 1 and slip == "int, above 1"):
                break
            n = 3 * n + 1 if n % 2 else n // 2
            if slip.startswith("int"):
                n = (n + 2**31) % 2**32 - 2**31
            count += 1
        return count

    return {"steps": [steps(n) for n in start]}


def compare(tolerance: float, a: Vector, b: Vector, slip: str = "") -> Values:
    apart = [x - y if slip == "signed" else abs(x - y) for x, y in zip(a, b)]
    counted = [d for d in apart if d > tolerance or slip != "only differing"]
    return {
        "worst": sum(counted) if slip == "sum" else max(counted, default=-math.inf),
        "differing": sum(d >= tolerance if slip == "equal" else d > tolerance for d in apart),
    }


def life(cells: list[list[int]], slip: str = "") -> Values:
    rows, columns = len(cells), len(cells[0])

    def at(y: int, x: int) -> int:
        if slip == "clamp":
            return cells[min(max(y, 0), rows - 1)][min(max(x, 0), columns - 1)]
        if slip == "zero" and not (0 <= y < rows and 0 <= x < columns):
            return 0
        return cells[y % rows][x % columns]

    def lives(y: int, x: int) -> int:
        around = sum(at(y + dy, x + dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1))
        around -= 0 if slip == "itself" else at(y, x)
        return int(around == 3 or (around == 2 and at(y, x) == 1))

    return {"next": [[lives(y, x) for x in range(columns)] for y in range(rows)]}


def nearest(point: list[Vector], points: list[Vector], slip: str = "") -> Values:
    def gap(i: int) -> float:
        others = [math.dist(point[i], other) for j, other in enumerate(points) if j != i]
        least = min(d for d in others if d > 0 or slip != "by place")
        return 0 if slip == "zero" else least**2 if slip == "squared" else least

    return {"gap": [gap(i) for i in range(len(point))]}


def jacobi(
    values: Vector, columns: list[int], row_start: list[int], x: Vector, b: Vector, slip: str = ""
) -> Values:
    def step(row: int) -> float:
        entries = range(row_start[row], row_start[row + 1])
        diagonal = next(k for k in entries if columns[k] == row or slip == "first")
        others = [k for k in entries if k != diagonal or slip == "whole row"]
        return (b[row] - sum(values[k] * x[columns[k]] for k in others)) / values[diagonal]

    return {"next": [step(row) for row in range(len(b))]}


def positives(a: list[int], slip: str = "") -> Values:
    kept = [x for x in a if x > 0 or (x == 0 and slip == "zeros")]
    return {"kept": ([0] * (slip == "shifted") + kept + [0] * len(a))[: len(a)]}


def wave(steps: int, c: float, u: Vector, slip: str = "") -> Values:
    before = [0.0] * len(u) if slip == "from zero" else u
    for _ in range(steps - (slip == "one short")):
        held = [0, *u, 0]
        after = [
            2 * now - old + c * (left - 2 * now + right)
            for old, left, now, right in zip(before, held, u, held[2:])
        ]
        before, u = {"stale": before, "too late": after}.get(slip, u), after
    return {"u": u}


def portfolio(
    rate: float,
    volatility: float,
    spot: Vector,
    strike: Vector,
    years: Vector,
    calls: Vector,
    puts: Vector,
    slip: str = "",
) -> Values:
    def normal(d: float) -> float:
        return math.erfc(-d / math.sqrt(2)) / 2

    if slip == "swapped":
        calls, puts = puts, calls
    elif slip == "one each":
        calls = puts = [1] * len(spot)
    worth = 0.0
    for s, k, t, held_calls, held_puts in zip(spot, strike, years, calls, puts):
        spread, discounted = volatility * math.sqrt(t), k * math.exp(-rate * t)
        d = math.log(s / discounted) / spread + spread / 2
        call = s * normal(d) - discounted * normal(d - spread)
        worth += held_calls * call + held_puts * (call - s + discounted)
    return {"worth": worth}


def upwind(smoke: Vector, wind: Vector, slip: str = "") -> Values:
    padded = [smoke[0], *smoke, smoke[-1]]
    return {
        "next": [
            here + abs(w) * ((left if (w > 0) != (slip == "downwind") else right) - here)
            for left, here, right, w in zip(padded, smoke, padded[2:], wind)
        ]
    }


def precondition(
    limit: int,
    tolerance: float,
    values: Vector,
    columns: list[int],
    row_start: list[int],
    diagonal: Vector,
    b: Vector,
    slip: str = "",
) -> Values:
    def dot(left: Vector, right: Vector) -> float:
        return sum(p * q for p, q in zip(left, right))

    def plus(left: Vector, k: float, right: Vector) -> Vector:
        return [p + k * q for p, q in zip(left, right)]

    def divided(r: Vector) -> Vector:
        return r if slip == "plain" else [p / q for p, q in zip(r, diagonal)]

    x, r, p = [0.0] * len(b), b, divided(b)
    rz = first = dot(r, p)
    iterations = 0
    while iterations < limit and (rz > tolerance**2 * first or slip == "never stops") and rz > 0:
        rows = zip(row_start, row_start[1:])
        product = [dot(values[lo:hi], [p[j] for j in columns[lo:hi]]) for lo, hi in rows]
        alpha = rz / dot(p, product)
        x, r = plus(x, alpha, p), plus(r, -alpha, product)
        z = divided(r)
        p, rz = plus(r if slip == "r for z" else z, dot(r, z) / rz, p), dot(r, z)
        iterations += 1
    return {"x": x, "iterations": iterations}
