"""Builds the programs that test one kernel file, and runs them on a target."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from . import replay
from .expectations import Expectations

HARNESS = Path(__file__).resolve().parent
RUNTIME_HEADERS = HARNESS.parents[2] / "runtime" / "include"
JIT_HEADERS = HARNESS.parents[2] / "compiler" / "jit" / "library" / "include"
CELL_TOOLS = HARNESS.parents[1] / "cross" / "cell" / "bin"
SKIPPED = 77
SECONDS_ALLOWED = 300

ENVIRONMENT = {
    # Otherwise PoCL compiles a kernel again for each size of group.
    "POCL_WORK_GROUP_SPECIALIZATION": "0",
    # Programs run side by side, so idle threads must not spin.
    "OMP_WAIT_POLICY": "passive",
    **os.environ,
    "STREAMCC_VERIFY": "1",
}


@dataclass
class Outcome:
    faults: list[str] = field(default_factory=list)
    skipped: str = ""  # the reason


@dataclass(frozen=True)
class Jit:
    callers: Path
    library: Path


@dataclass(frozen=True)
class Tools:
    streamcc: Path
    runtime: Path
    cc: list[str]
    targets: list[str]
    emulator: list[str]
    spe_model: Path | None
    jit: Jit | None


class BuildError(Exception):
    pass


def execute(
    command: list[object], folder: Path, stdin: bytes = b"", **environment: str
) -> tuple[int, str, str]:
    """The exit status, stdout and stderr."""
    try:
        done = subprocess.run(
            list(map(str, command)),
            cwd=folder,
            env={**ENVIRONMENT, **environment},
            check=False,
            input=stdin,
            capture_output=True,
            timeout=SECONDS_ALLOWED,
        )
    except subprocess.TimeoutExpired:
        return 1, "", f"{command[0]} ran for more than {SECONDS_ALLOWED} seconds"
    return done.returncode, done.stdout.decode("latin-1"), done.stderr.decode("latin-1").strip()


def build_step(command: list[object], folder: Path) -> None:
    status, _, errors = execute(command, folder)
    if status != 0:
        raise BuildError(f"{command[0]} ended with {status}:\n{errors[:4000]}")


def link_options(runtime: Path) -> list[object]:
    return [runtime, f"-Wl,-rpath,{runtime.parent}", "-fopenmp", "-ldl", "-lm"]


@dataclass
class Build:
    """A kernel file with one set of options. It has a program that replays its inline cases, one
    made from the .c file beside it, or both."""

    tools: Tools
    file: Expectations
    options: tuple[str, ...]
    folder: Path

    @property
    def name(self) -> str:
        return " ".join((self.file.path.name, *self.options))

    @property
    def host_source(self) -> Path:
        return self.file.path.with_suffix(".c")

    @property
    def refusal(self) -> Path:
        """Holds streamcc's reason, if the SPU cannot have this build."""
        return self.folder / "refusal"

    @property
    def has_programs(self) -> bool:
        return not self.file.diagnostic_words and not self.refusal.exists()

    def make(self) -> Outcome:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.refusal.unlink(missing_ok=True)
        if self.file.diagnostic_words:
            return self.check_refusal()
        try:
            self.compile_kernels()
            if self.file.cases:
                calls = self.folder / "calls.c"
                calls.write_text(replay.c_source(f"{self.file.path.name}.h", self.file.cases))
                self.link("replay", calls, HARNESS / "replay.c")
            if self.host_source.exists():
                self.link("host", self.host_source)
            elif not self.file.cases:
                raise BuildError("the file has neither expectations nor a host program")
        except BuildError as error:
            if "cannot be -strict on the SPU" not in str(error):
                return Outcome([str(error)])
            self.refusal.write_text(str(error))
            return Outcome(skipped="the SPU has no -strict floats")
        return Outcome()

    @property
    def streamcc_command(self) -> list[object]:
        options = [f"-target={','.join(self.tools.targets)}", f"-prefix={replay.PREFIX}"]
        return [
            self.tools.streamcc,
            self.file.path.name,
            *options,
            *self.options,
            "-o",
            self.folder,
        ]

    def check_refusal(self) -> Outcome:
        status, _, errors = execute(self.streamcc_command, self.file.path.parent)
        if status == 1 and all(word in errors for word in self.file.diagnostic_words):
            return Outcome()
        return Outcome([f"streamcc ended with {status}, and not the expected words:\n{errors}"])

    def compile_kernels(self) -> None:
        compiler, *arguments = self.streamcc_command
        jit = self.tools.jit
        build_step([jit.callers if jit else compiler, *arguments], self.file.path.parent)
        source = f"{self.file.path.name}.c"
        includes = ["-I", RUNTIME_HEADERS, "-I", JIT_HEADERS]
        build_step([*self.tools.cc, *includes, "-c", source, "-o", "kernels.o"], self.folder)
        if self.tools.spe_model:
            self.embed_spe_program()

    def embed_spe_program(self) -> None:
        name = self.file.path.name
        flags = [*self.tools.cc[1:], "-I", RUNTIME_HEADERS]
        build_step([CELL_TOOLS / "spu-gcc", *flags, f"{name}.spu.c", "-o", "spe"], self.folder)
        symbol = re.sub(r"\W", "_", f"{replay.PREFIX}{name}_spu")
        build_step([CELL_TOOLS / "ppu-embedspu", symbol, "spe", "spe.o"], self.folder)

    def link(self, program: str, *sources: Path) -> None:
        includes = [f"-I{folder}" for folder in (RUNTIME_HEADERS, HARNESS, self.folder)]
        libraries = link_options(self.tools.runtime)
        inputs = [*sources, HARNESS / "host.c", "kernels.o"]
        if self.tools.jit:
            inputs.append(self.tools.jit.library)
        if model := self.tools.spe_model:
            inputs += ["spe.o", model, f"-Wl,-rpath,{model.parent}"]
        build_step(
            [*self.tools.cc, "-O1", *includes, *inputs, *libraries, "-o", program], self.folder
        )

    def run(self, target: str) -> Outcome:
        with tempfile.TemporaryDirectory() as scratch:
            outcome = self.run_cases(target, Path(scratch)) if self.file.cases else Outcome()
            if self.host_source.exists() and not outcome.skipped:
                command = [*self.tools.emulator, self.folder / "host", target]
                status, _, errors = execute(command, Path(scratch))
                if status == SKIPPED:
                    outcome.skipped = errors
                elif status != 0:
                    outcome.faults.append(f"the host program ended with {status}: {errors}")
        return outcome

    def run_cases(self, target: str, scratch: Path) -> Outcome:
        cases = self.file.cases
        (scratch / "replies").touch()
        command: list[object] = [*self.tools.emulator, self.folder / "replay", target]
        order = ">" if self.tools.spe_model else "="
        status, output, errors = execute(
            command, scratch, replay.requests(cases, order), **self.file.environment
        )
        if status == SKIPPED:
            return Outcome(skipped=errors)
        replies = replay.replies(cases, (scratch / "replies").read_bytes(), output, order)
        faults = [
            f"line {case.line}, {case.kernel.name}: {fault}"
            for case, reply in zip(cases, replies)
            for fault in case.faults(reply)
        ]
        if status != 0:
            where = f"line {cases[len(replies)].line}" if len(replies) < len(cases) else "at exit"
            faults.append(f"{where}: the program ended with {status}: {errors}")
        return Outcome(faults)
