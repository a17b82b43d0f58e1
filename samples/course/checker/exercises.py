"""Each exercise's cases, and what to tell a student who fails them."""

from __future__ import annotations

from random import Random

from . import models
from .judge import Exercise
from .properties import check_darts, check_window
from .running import Values

dice = Random(1)


def reals(count: int, low: float, high: float) -> list[float]:
    """Eighths, which a float holds exactly."""
    return [integer / 8 for integer in integers(count, int(8 * low), int(8 * high))]


def integers(count: int, low: int, high: int) -> list[int]:
    return [low + int(dice.random() * (high - low + 1)) for _ in range(count)]


def chain(diagonal: list[float]) -> Values:
    """A matrix in compressed sparse rows, with -1 on each side of its diagonal."""
    n = len(diagonal)
    rows = [[j for j in (i - 1, i, i + 1) if 0 <= j < n] for i in range(n)]
    return {
        "values": [diagonal[i] if j == i else -1 for i, row in enumerate(rows) for j in row],
        "columns": [j for row in rows for j in row],
        "row_start": [sum(map(len, rows[:i])) for i in range(n + 1)],
    }


def points(places: list[list[float]]) -> Values:
    return {"point": places, "points": places}


def system(limit: int, tolerance: float, diagonal: list[float]) -> Values:
    size = {"limit": limit, "tolerance": tolerance}
    return {**size, **chain(diagonal), "diagonal": diagonal, "b": [1] * len(diagonal)}


OVERFLOW = "From some starts the numbers pass 2^31 on the way, and an int wraps. Use a long."

EXERCISES = {
    "mix": Exercise(
        models.mix,
        [
            {"gain": 0.5, "voice": [0.25, 0.75, -0.25, -0.75], "music": [0.5, 1, -0.5, -1]},
            {"gain": 1.5, "voice": reals(37, -1, 1), "music": reals(37, -1, 1)},
        ],
        "`voice` and `music` are one element each. Scale the music, add, and then clip.",
        slips={
            "unclipped": "The sum is not clipped. There is a built-in clamp(x, low, high).",
            "top": "The sum is clipped at 1, but not at -1.",
            "saturated": "The sum is clipped at 0, but sound goes down to -1.",
            "both": "The gain is for the music alone.",
        },
    ),
    "rotate": Exercise(
        models.rotate,
        [{"matrix": [[1, 2, 3], [4, 5, 6]]}, {"matrix": [integers(7, 1, 99) for _ in range(19)]}],
        "Start from the output: which element of `matrix` ends up at this row and column?",
        slips={
            "transpose": "That is the transpose. A turn also reverses one of the two directions.",
            "anticlockwise": "That turn is anticlockwise. Reverse the other direction.",
        },
        failures={
            "out of range": "In matrix[row][column] the row comes first. It runs from 0 to "
            "extent(matrix).y - 1, and follows from instance().x."
        },
    ),
    "collatz": Exercise(
        models.collatz,
        [
            {"limit": 20, "start": [1, 2, 3, 6, 7, 27]},
            {"limit": 1000, "start": [27, 97, 113383, 159487, 704511]},
        ],
        "Copy `start` to a variable, and loop until it is 1 or `steps` reaches the limit.",
        slips={
            "no limit": "The loop must also stop when `steps` reaches `limit`.",
            "one over": "The loop takes one step more than `limit`.",
            "int": OVERFLOW,
            "int, above 1": OVERFLOW,
        },
    ),
    "compare": Exercise(
        models.compare,
        [
            {"tolerance": 1, "a": [1, 2, 3, 4, 5], "b": [1, 7, 2, 2, 5.5]},
            {"tolerance": 5, "a": [1, 2, 3], "b": [2, 0, 3]},
            {"tolerance": 2.5, "a": reals(150, -4, 4), "b": reals(150, -4, 4)},
        ],
        "Each result takes one kind of update: worst = max(worst, ...), and differing++.",
        slips={
            "signed": "a - b can be negative. The distance is its abs.",
            "sum": "`worst` is the largest distance, not their sum. Fold with max.",
            "only differing": "`worst` is over all pairs, even where none is past the tolerance.",
            "equal": "A pair that is exactly `tolerance` apart does not count.",
        },
        failures={"combiner": "Do not test or overwrite a result. Write worst = max(worst, ...)."},
    ),
    "life": Exercise(
        models.life,
        [
            {"cells": [[1, 1, 0, 0, 1], [0, 0, 0, 0, 0], [0, 1, 1, 0, 0], [0, 1, 0, 0, 0]]},
            {"cells": [integers(37, 0, 1) for _ in range(9)]},
        ],
        "Add up the eight cells around cells[y][x], and then apply the two rules.",
        slips={
            "itself": "A cell is not one of its own neighbours.",
            "clamp": "The edge cells repeat, but the opposite edges should meet. Try another mode.",
            "zero": "Outside the board all is dead, but the edges should meet. Try another mode.",
        },
        failures={"out of range": "A cell on the edge reads past it. Give `cells` a mode."},
    ),
    "nearest": Exercise(
        models.nearest,
        [
            points([[0, 0], [3, 4], [3, 6], [3, 6], [-12, -5]]),
            points([reals(2, -4000, 4000) for _ in range(41)]),
        ],
        "Loop over `points`, and keep the least distance. Start that higher than any can be.",
        slips={
            "zero": "A variable starts at zero, which no distance is below. And each point is 0 "
            "from itself, so skip j == instance().x.",
            "squared": "These are the squares of the distances.",
            "by place": "Two points may lie in one place. Skip the point itself by its position.",
        },
    ),
    "jacobi": Exercise(
        models.jacobi,
        [
            {
                "values": [4, 1, 2, 5, 3, 8, 1],
                "columns": [0, 2, 0, 1, 2, 2, 1],
                "row_start": [0, 2, 5, 7],
                "x": [1, 2, 3],
                "b": [11, 31, 42],
            },
            {**chain(reals(37, 3, 9)), "x": reals(37, -2, 2), "b": reals(37, -2, 2)},
        ],
        "Entry k is values[k]. It meets x[columns[k]], or is the diagonal if that column is `row`.",
        slips={
            "whole row": "The sum must leave out the diagonal entry.",
            "first": "The diagonal need not be first in its row. It is where columns[k] == row.",
        },
        failures={"out of range": "k counts entries, up to row_start[row + 1]. x takes a column."},
    ),
    "darts": Exercise(dict, [], "", further=check_darts),
    "positives": Exercise(
        models.positives,
        [{"a": [5, -1, 0, 7, 2, -4]}, {"a": [-3, *integers(150, -9, 9)]}],
        "The scan adds 1 for each positive element. Those elements then store themselves.",
        slips={
            "shifted": "The count includes the element itself, and places start at 0.",
            "zeros": "Zero is not above zero.",
        },
        failures={
            "out of range": "Places start at 0. The scan counts the positives; only they store.",
            "store": "Two elements got one place. The scan must add up, and only positives store.",
        },
    ),
    "wave": Exercise(
        models.wave,
        [
            {"steps": 3, "c": 0.5, "u": [0, 4, 8, 4, 0]},
            {"steps": 10, "c": 0.25, "u": reals(37, -1, 1)},
        ],
        "Keep three streams. After each call, `before` takes what u held, and u what `after` did.",
        slips={
            "from zero": "A temporary starts as zeros. To start at rest, assign u to it first.",
            "stale": "`before` never changes. After each step it must hold what u held.",
            "too late": "`before` gets the newest state. Pass u on to it before u is replaced.",
            "one short": "u ends one step behind. The newest state must end up in it.",
        },
    ),
    "portfolio": Exercise(
        models.portfolio,
        [
            {
                "rate": 0.03,
                "volatility": 0.25,
                "spot": [100, 50, 20],
                "strike": [90, 60, 20],
                "years": [1, 0.5, 2],
                "calls": [2, 0, 5],
                "puts": [1, 3, -2],
            }
        ],
        "Call black_scholes with two variables of your own, and add both holdings to `worth`.",
        slips={
            "swapped": "The prices are swapped: black_scholes gives the call, and then the put.",
            "one each": "That is for one of each. Multiply the prices by `calls` and `puts`.",
        },
        failures={"combiner": "Each instance adds its part: worth += ..."},
    ),
    "upwind": Exercise(
        models.upwind,
        [{"smoke": [8, 0, 16, 4, 2], "wind": [0.5, 0.5, -0.25, 0, -1]}],
        "The results must stay as they were. A positive wind brings smoke[x - 1].",
        slips={"downwind": "That is the other neighbour. A positive wind brings smoke[x - 1]."},
        further=check_window,
    ),
    "precondition": Exercise(
        models.precondition,
        [system(2, 1e-9, [2, 5, 9, 20]), system(12, 1e-3, reals(37, 3, 40))],
        "Follow the recipe at the top of the file line by line. Update x before p changes.",
        slips={
            "plain": "That is the plain method. The direction p starts from z, and grows from z.",
            "r for z": "The new direction is z + beta p, not r + beta p.",
            "never stops": "It must stop once r.z is small enough.",
        },
    ),
}
