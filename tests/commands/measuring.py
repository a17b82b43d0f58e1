"""What the tests of verify, bench and tune share. Each test starts in an empty folder."""

import platform
import subprocess

from harness import STREAMCC, RunTest

# Every processor of the architecture has it.
SIMD = "neon" if platform.machine() == "aarch64" else "sse"


class CommandTest(RunTest):
    def streamcc(self, line: str, *more: str, status: int = 0) -> tuple[str, str]:
        done = subprocess.run([STREAMCC, *line.split(), *more], capture_output=True, check=False)
        output, errors = done.stdout.decode(), done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, f"{line}\n{output}{errors}")
        self.assertNotIn("Sanitizer", errors)
        return output, errors

    def best_level(self) -> str:
        rows = [line.split() for line in self.streamcc("targets")[0].splitlines()]
        levels = ("scalar", "sse", "avx2", "avx512", "neon")
        return [row[0] for row in rows if row[0] in levels and row[1] == "yes"][-1]
