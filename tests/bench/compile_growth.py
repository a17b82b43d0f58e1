"""Times streamcc on sources of several shapes, each ten and a hundred times as long as usual. The
cost should grow about as the length does, or the source be refused quickly.

usage: compile_growth.py STREAMCC [SHAPE...]
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = (100, 1000, 10000)
TARGETS = ("avx512", "cuda")
MOST_SECONDS = 60
MOST_BYTES = 4 << 30

MAP = "kernel void f(int n, float x<>, float a[], float m[][] : clamp, out float r<>) {\n" \
      "int2 p = instance().xy; float s = x, t = 1;\n@r = s + t; }"
STEP = "kernel void g(float k, float x<>, out float r<>) { r = k * x + 1; }\n"

# What stands around the repeated line, and that line, with $ for its number.
SHAPES: dict[str, tuple[str, str]] = {
    "arithmetic": (MAP, "s = s * x + $; t += s;"),
    "functions": (MAP, "s = exp(s) + $;"),
    "branches": (MAP, "if (s > $) { t += a[int(s)]; } else s += t;"),
    "returns": (MAP, "if (a[n + $] > s) { r = $; return; }"),
    "loops": (MAP, "for (int k = 0; k < n; k++) s += a[k + $] * t; t = s;"),
    "loop_body": (MAP.replace("@", "for (int k = 0; k < n; k++) {\n@}"), "s = s * a[k + $] + t;"),
    "stencil": (MAP, "s += m[p.y + $ / 100][p.x + $ % 100];"),
    "checks": (MAP, "s += a[p.x + $];"),
    "variables": (MAP.replace("@", "@@"), "float v$ = x * $;|if (s < v$) s += v$;"),
    "cases": (MAP.replace("@", "switch (int(x)) {\n@}"), "case $: s = x * $; break;"),
    "scatters": ("kernel void f(int i<>, inout int a[]) {\n@}", "a[i + $] += $;"),
    "kernels": ("@", "kernel void f$(float x<>, out float r<>) { r = x * $; }"),
    "macros": (MAP.replace("@", "@@"), "#define M$(v) (v * $)|s = M$(s) + x;"),
    "pipeline": (STEP + "pipeline void f(inout float u<>, inout float v<>) {\n@}",
                 "g($, u, v); swap(u, v);"),
}


def source_of(shape: str, size: int) -> str:
    text, lines = SHAPES[shape]
    for line in lines.split("|"):
        text = text.replace("@", "".join(line.replace("$", str(i)) + "\n" for i in range(size)), 1)
    return text


def set_caps() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))


def cost_of(streamcc: str, path: Path, target: str) -> str:
    child = subprocess.Popen([streamcc, path, f"-target={target}", "-o", path.parent],
                             stderr=subprocess.DEVNULL, preexec_fn=set_caps)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    ending = {0: "", 1: "refused"}.get(child.returncode, "KILLED")
    return f"{usage.ru_utime + usage.ru_stime:6.2f} s {usage.ru_maxrss >> 10:4} MB {ending:7}"


def main(streamcc: str, shapes: list[str]) -> None:
    print(" " * 18, *(f"{size:>9} lines{'':9}" for size in SIZES))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.sk")
        for shape in shapes:
            for target in TARGETS:
                print(f"{shape:11}{target:7}", end="")
                for size in SIZES:
                    path.write_text(source_of(shape, size))
                    print("", cost_of(streamcc, path, target), end="", flush=True)
                print()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:] or list(SHAPES))
