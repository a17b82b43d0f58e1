"""Compares an answer with a model in Python, and recognises the usual mistakes by their results."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .running import Run, Values, Wrong, flatten, run, shape_of

UNSOLVED = "The results are untouched. Write your code where the file says so."
LONGEST_COMMAND_SHOWN = 400
MOST_SHOWN = 36


@dataclass
class Exercise:
    # Takes a case's arguments, and gives the right results; with `slip=NAME`, that mistake's.
    model: Callable[..., Values]
    cases: list[Values]  # the first is small enough to follow by hand
    advice: str  # for a mistake that is not recognised
    slips: dict[str, str] = field(default_factory=dict)  # advice, by the name of a mistake
    failures: dict[str, str] = field(default_factory=dict)  # advice, by a part of an error
    further: Callable[[Path], None] | None = None  # raises Wrong for what the cases cannot show


def close(left: float, right: float) -> bool:
    return math.isclose(left, right, rel_tol=1e-4, abs_tol=1e-5)


def agree(results: Values, expected: Values) -> bool:
    return all(
        shape_of(results[name]) == shape_of(value)
        and all(map(close, flatten(results[name]), flatten(value)))
        for name, value in expected.items()
    )


def show(value: Any) -> str:
    if not isinstance(value, list):
        return f"{value:g}"
    return (" / " if len(shape_of(value)) > 1 else " ").join(map(show, value))


def difference(name: str, got: Any, wanted: Any) -> str:
    while len(flatten(wanted)) > MOST_SHOWN or (name.endswith("]") and shape_of(wanted)):
        i = next(i for i, item in enumerate(wanted) if not agree({"": got[i]}, {"": item}))
        name, got, wanted = f"{name}[{i}]", got[i], wanted[i]
    return f"  {name} is        {show(got)}\n  {name} should be {show(wanted)}"


def advise(exercise: Exercise, case: Values, results: Values) -> str:
    for slip, advice in exercise.slips.items():
        if agree(results, exercise.model(**case, slip=slip)):
            return advice
    return exercise.advice


def is_untouched(case: Values, results: Values) -> bool:
    return all(
        agree(results, {name: case[name]}) if name in case else not any(flatten(value))
        for name, value in results.items()
    )


def report(exercise: Exercise, case: Values, done: Run, expected: Values) -> str:
    if is_untouched(case, done.results) and "unused parameter" in done.messages:
        return UNSOLVED
    lines = [done.messages.rstrip()] if done.messages else []
    if len(done.command) <= LONGEST_COMMAND_SHOWN:
        lines.append(done.command)
    lines += [
        difference(name, done.results[name], value)
        for name, value in expected.items()
        if not agree(done.results, {name: value})
    ]
    return "\n".join([*lines, advise(exercise, case, done.results)])


def judge_case(exercise: Exercise, answer: Path, case: Values) -> None:
    expected = exercise.model(**case)
    try:
        done = run(answer, case, expected)
    except Wrong as wrong:
        advice = [text for part, text in exercise.failures.items() if part in str(wrong)]
        raise Wrong("\n".join([str(wrong), *advice[:1]])) from None
    if not agree(done.results, expected):
        raise Wrong(report(exercise, case, done, expected))


def judge(exercise: Exercise, answer: Path) -> None:
    """Raises Wrong unless the answer is right."""
    for case in exercise.cases:
        judge_case(exercise, answer, case)
    if exercise.further:
        exercise.further(answer)
