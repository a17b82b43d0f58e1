"""Tests -explain. Usage: check.py STREAMCC cases|samples|page|browser, or check.py STREAMCC FILE.sk..."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator

from page import Function, Page

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
STREAMCC = str(Path(sys.argv[1]).resolve())
Problems = Iterator[str]


def run(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([STREAMCC, *map(str, arguments)], capture_output=True, encoding="utf-8",
                          errors="replace", check=False)


def explained(source: Path, folder: Path, *options: str) -> Page:
    result = run(source, "-explain=html", "-o", folder, *options)
    assert result.returncode == 0 and not result.stdout, result.stderr
    return Page(folder / f"{source.name}.html")


def kernels_by_line(page: Page) -> dict[str, str]:
    """The entry point that each line is part of, or "" in a helper."""
    kernels, current = {}, ""
    for line, text in page.source.items():
        heading = re.match(r"(?:kernel|reduce|scan|pipeline) (\w+) (\w+)\(", text)
        if heading or text.startswith("#define") or line.endswith("-1"):
            current = heading[2] if heading and heading[1] == "void" else ""
        kernels[line] = current
    return kernels


# ---- Cases: see cases.sk ----


def check_evidence(words: str, line: str, functions: list[Function], whole: str) -> Problems:
    sign, where, pattern = re.fullmatch(r"([+-])(line|first|any|file) (.*)", words).groups()
    code = {"line": functions[0].lines.get(line, "") if functions else "",
            "first": functions[0].text if functions else "",
            "any": "".join(function.text for function in functions), "file": whole}[where]
    if bool(re.search(pattern, code)) != (sign == "+"):
        yield f"the code contradicts it: {words}"


def check_cases(folder: Path) -> Problems:
    page = explained(HERE / "cases.sk", folder, "-target=scalar,avx2,avx512,cuda,spu")
    whole = "".join((folder / f"cases.sk.{ending}").read_text() for ending in ("c", "cu", "spu.c"))
    kernels, proved, line = kernels_by_line(page), set(), ""
    for own, text in page.source.items():
        case = re.fullmatch(r"\s*//! (\w+) (no )?(\w+)(?: ([^|]*?))?((?: \| .*)?)", text)
        if not case:
            line = own
            continue
        target, denied, kind, words, evidence = case.groups("")
        said = [f"{r.names}{r.text}" for r in page.said(target) if (r.line, r.kind) == (line, kind)]
        problems = [] if any(words in one for one in said) != bool(denied) else [f"it says {said}"]
        for each in evidence.split(" | ")[1:]:
            problems += check_evidence(each, line, page.code(kernels[line], target), whole)
        yield from (f"{own}: {text.strip()}: {problem}" for problem in problems)
        proved |= {kind} if evidence and not denied else set()
    manual = (ROOT / "docs/explain.md").read_text()
    for kind in re.findall(r'X\(\w+, "(\w+)"\)', (ROOT / "compiler/ir/remarks.h").read_text()):
        if kind not in proved or f"| `{kind}` |" not in manual:
            yield f"the kind '{kind}' needs a case with evidence, and a row in docs/explain.md"


# ---- Any file: what must hold of all remarks ----

GATHERS = r"sk_(gather|collect)"


def check_line(said: list[tuple[str, str]], code: str) -> Problems:
    each_lane = any("loads its own" in text for _, text in said)
    if re.search(GATHERS, code) and not each_lane:
        yield "it gathers, and no remark says so"
    if "sk_fail" in code and not any(kind == "check" and re.search("is checked|before the loop|in every", text)
                                     for kind, text in said):
        yield "it can fail, and no remark says so"


def check_kernel(page: Page, kernel: str, lines: list[str], target: str) -> Problems:
    functions = page.code(kernel, target)
    said = [r for r in page.said(target) if r.line in lines and "fused for" not in r.kernel]
    tile = next((r.text.strip() for r in said if r.kind == "tile"), "")
    if not functions or "the tree reads" in tile:
        return
    first = functions[0]
    if not tile or f", {tile.partition(' at a time')[0]} at a time" not in first.text:
        yield f"{kernel}: the tile of {first.name} is not '{tile}'"
    for line in lines:
        own = [(r.kind, r.text) for r in said if r.line == line]
        code = first.lines.get(line, "")
        has_calls = any(kind == "math" for kind, _ in own)
        yield from (f"{line}: {problem}" for problem in check_line(own, code)
                    if not (has_calls and "gathers" in problem))
        if any("loads its own" in text for _, text in own) and not re.search(GATHERS, first.text):
            yield f"{line}: it is said to gather, and does not"
        if any("all wait for the last" in text for _, text in own) and "sk_any_" not in first.text:
            yield f"{line}: it is said to diverge, and tests no mask"


def check_file(source: Path, folder: Path, targets: str = "avx2,opencl") -> Problems:
    page = explained(source, folder / "with", f"-target={targets}")
    run(source, "-o", folder / "without", f"-target={targets}")
    for plain in (folder / "without").glob(f"{source.name}.*"):
        if plain.read_bytes() != (folder / "with" / plain.name).read_bytes():
            yield f"-explain changes {plain.name}"
    keys = [(r.line, r.kind, r.kernel, r.names, r.text) for r in page.remarks]
    if len(set(keys)) != len(keys):
        yield f"{source.name}: a remark is repeated"
    kernels = kernels_by_line(page)
    for kernel in filter(None, dict.fromkeys(kernels.values())):
        lines = [line for line, owner in kernels.items() if owner == kernel]
        yield from (f"{source.name}: {problem}" for problem in check_kernel(page, kernel, lines, "avx2"))


def check_samples(folder: Path) -> Problems:
    sources = [path for path in ROOT.glob("samples/*/*.sk") if path.stem == path.parent.name]
    assert len(sources) > 10
    for source in sorted(sources):
        yield from check_file(source, folder)


# ---- The command, and the page as a file ----

AWKWARD = "</code></pre><script>document.title = 'broken'</script><img src=x> &amp; \"é\" \x1b[2J"


def write_awkward(folder: Path) -> Path:
    (folder / "<b>'&.sk").write_text(f"kernel float half(float v) {{ return v / 2; }} // {AWKWARD}\n")
    source = folder / "<i a=b>&lt;.sk"
    source.write_bytes(("\ufeff#include \"<b>'&.sk\"\r\n"
                        f"kernel void k(float a[], out float r<>) {{ // {AWKWARD}\r\n"
                        f"    r = half(a[2 * instance().x]); // {AWKWARD}\r\n}}").encode())
    return source


def check_page(folder: Path) -> Problems:
    source = write_awkward(folder)
    page = explained(source, folder, "-target=avx2,cuda")
    shown = AWKWARD.replace("\x1b", " ")
    assert [line for line, text in page.source.items() if text.endswith(shown)] == ["f0-2", "f0-3", "f1-1"]
    assert [tag for tag, _ in page.elements if tag in ("script", "img", "i")] == ["script"]
    for _, attributes in page.elements:
        link = attributes.get("href", "data:,")
        assert "src" not in attributes and (link == "data:," or link[1:] in page.source), attributes
    assert {"f0-3", "f1-1"} <= page.code("k", "avx2")[0].lines.keys()
    for function in page.functions:
        assert function.text in (folder / f"{source.name}.{'cu' if function.target == 'cuda' else 'c'}").read_text()

    text = run(source, "-explain", "-o", folder / "text", "-target=avx2,cuda").stdout
    assert f"{source}:3: r = half(" in text and "  strided     [avx2] a: " in text and "\x1b" not in text, text
    assert sorted(path.suffix for path in (folder / "text").iterdir()) == [".c", ".cu", ".h"]
    assert run(source, "-explain=pdf").returncode == run(source, "-explain", "-emit=ir").returncode == 2

    (folder / f"blocked/{source.name}.html").mkdir(parents=True)
    assert run(source, "-explain=html", "-o", folder / "blocked").returncode == 1
    assert len(list((folder / "blocked").iterdir())) == 1, "the other outputs were written"
    (folder / "empty.sk").write_text("")
    assert not explained(folder / "empty.sk", folder).remarks
    return iter(())


def check_browser(folder: Path) -> Problems:
    if not shutil.which("chromium"):
        print("skipped: chromium is not installed")
        sys.exit(77)
    source = write_awkward(folder)
    explained(source, folder, "-target=avx2,cuda")
    driven = folder / "driven.html"
    driven.write_bytes((folder / f"{source.name}.html").read_bytes() +
                       b"<script>" + (HERE / "drive.js").read_bytes() + b"</script>")
    # The sandbox refuses to start as root, which CI is.
    result = subprocess.run(["chromium", "--headless", "--no-sandbox", "--disable-background-networking",
                             f"--user-data-dir={folder}/profile", "--dump-dom", driven.as_uri()],
                            capture_output=True, text=True, timeout=120, check=True)
    verdict = re.search(r'data-verdict="([^"]*)"', result.stdout)
    if not verdict or verdict[1] != "good":
        yield f"in a browser: {verdict[1] if verdict else 'the script did not finish'}"


def main() -> int:
    parts = {"cases": check_cases, "samples": check_samples, "page": check_page, "browser": check_browser}
    with tempfile.TemporaryDirectory() as folder:
        problems = [problem for name in sys.argv[2:] for problem in (
            parts[name](Path(folder)) if name in parts else check_file(Path(name), Path(folder)))]
    print("\n".join(problems) or "ok")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
