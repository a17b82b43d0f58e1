"""What the tests of `streamcc run` share. Each test starts in an empty folder."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Union

STREAMCC = os.environ.get("STREAMCC", "streamcc")
KERNELS = str(Path(__file__).resolve().with_name("run.sk"))
BODY = "typedef struct { char tag; float3 at; double mass; bool alive; } Body;"

Content = Union[str, bytes]


def words(text: str) -> str:
    return " ".join(text.split())


def write(name: str, content: Content) -> None:
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def write_idle(declarations: Sequence[str]) -> str:
    """Writes a pipeline that leaves its streams as they were read."""
    parameters = ", ".join(f"inout {declaration}" for declaration in declarations)
    uses = [
        re.sub(r"\w+ (\w+)\W+", r"extent(\1).x", d) if d[-1] in ">]" else d.split()[1]
        for d in declarations
    ]
    write(
        "idle.sk", f"{BODY} pipeline void idle({parameters}) {{ assert({' + '.join(uses)} >= 0); }}"
    )
    return "idle.sk"


class RunTest(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        os.environ.pop("SK_TARGET", None)

    def call(self, *arguments: str, status: int = 0, **options: Any) -> tuple[str, str]:
        done = subprocess.run(
            [STREAMCC, "run", *arguments], capture_output=True, check=False, **options
        )
        errors = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, f"{arguments}\n{errors}")
        self.assertNotIn("Sanitizer", errors)
        return done.stdout.decode(), errors

    def prints(self, arguments: str, expected: str) -> None:
        output, errors = self.call(KERNELS, *arguments.split())
        self.assertEqual((words(output), errors), (expected, ""))

    def fails(self, arguments: str, status: int, message: str) -> None:
        self.assertIn(message, self.call(KERNELS, *arguments.split(), status=status)[1])

    def reads(
        self, cases: Sequence[tuple[str, str, Content, str]], warnings: Sequence[str] = ()
    ) -> None:
        """Each case has a type, a source, its file and what is printed of it. All take one run."""
        declarations, bindings = [], []
        for index, (kind, source, content, _) in enumerate(cases):
            write(source.split(":")[0].split("@")[0], content)
            kind, bracket, rest = kind.partition("[")
            declarations.append(f"{kind} p{index}{bracket + rest or '<>'}")
            bindings.append(f"p{index}={source}")
        output, errors = self.call(write_idle(declarations), *bindings, "-all")
        printed = [words(part.partition(":")[2]) for part in ("\n" + output).split("\np")[1:]]
        for (kind, source, _, expected), found in zip(cases, printed):
            self.assertEqual(found, f"{kind.partition('[')[0]} {expected}", source)
        self.assertEqual(len(printed), len(cases))
        self.assertEqual(len(errors.splitlines()), len(warnings), errors)
        for warning in warnings:
            self.assertIn(warning, errors)

    def refuses(self, cases: Sequence[tuple[str, str, Content, str]]) -> None:
        """As `reads`, but each case ends with a part of the message."""
        for kind, source, content, message in cases:
            write(source.split(":")[0], content)
            kind, bracket, rest = kind.partition("[")
            kernel = write_idle([f"{kind} x{bracket + rest or '<>'}"])
            self.assertIn(message, self.call(kernel, f"x={source}", status=1)[1])

    def saves(self, cases: Sequence[tuple[str, str, str]]) -> str:
        """Each case has a type, a source and a file for it. Gives the messages."""
        kernel = write_idle([f"{case[0]} p{i}<>" for i, case in enumerate(cases)])
        arguments = [w for i, c in enumerate(cases) for w in (f"p{i}={c[1]}", "-o", f"p{i}={c[2]}")]
        return self.call(kernel, *arguments)[1]


def main(*files: str) -> None:
    """Runs the module's tests, unless the build lacks the JIT or the format of one of the files."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        command = [STREAMCC, "run", write_idle(["int x<>"]), "x=1@1x1"]
        command += [word for file in files for word in ("-o", file)]
        errors = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    if "has no JIT" in errors or "was left out" in errors:
        print("skipped:", errors.strip())
        sys.exit(77)
    unittest.main()
