"""Checks what Vim and the TextMate grammar of VS Code make of the kernel language.

usage: editors.py SOURCE_DIR
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# A line, a word in it, and the word's Vim group and TextMate scope. Empty ones mean plain text.
Case = tuple[str, str, str, str]
CASES: list[Case] = [
    ("kernel void f(float4 x<>) {}", "kernel", "Statement", "keyword.other"),
    ("kernel void f(float4 x<>) {}", "float4", "Type", "storage.type"),
    ("kernel void f(float4 x<>) {}", "<>", "Special", "storage.modifier.stream"),
    ("scan void f(int a<>, reduce int r<>) {}", "reduce", "Statement", "keyword.other"),
    ("void f(vout uchar a<>) {}", "vout", "Type", "storage.modifier"),
    ("void f(int a[][] : (clamp, wrap), int b) {}", "wrap", "Special", "storage.modifier.boundary"),
    ("void f(int a[] : mirror) {}", "mirror", "Special", "storage.modifier.boundary"),
    ("void f() { int2 p = instance().xy; }", "instance", "Identifier", "support.function"),
    ("void f() { r = 1.5e-3f; }", "3f", "Constant", "constant.numeric"),
    ("void f() { out = in * 2; }", "out", "", ""),
    ("void f() { r = g(wrap, 1); }", "wrap", "", ""),
    ("// a kernel void", "kernel", "Comment", "comment.line.double-slash"),
    ('void f() { printf("out int"); }', "out", "Constant", "string.quoted.double"),
    ("#define N 4", "define", "PreProc", "keyword.control.directive"),
]


def reserved_words(source: Path) -> list[str]:
    """The words that the reference reserves, but for those that only get an error."""
    page = (source / "lang-spec/grammar.md").read_text()
    table = page.split("These words are reserved:")[1].split("```")[1].splitlines()[1:-1]
    return [word for row in table for word in row.split("  ")[0].split()]


def vim_groups(source: Path, places: list[tuple[str, str]]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        kernel = Path(folder, "kernel.sk")
        kernel.write_text("".join(f"{line}\n" for line, _ in places))
        spots = [[row + 1, line.index(word) + 1] for row, (line, word) in enumerate(places)]
        group = "synIDattr(synIDtrans(synID(v:val[0], v:val[1], 1)), 'name')"
        Path(folder, "vimrc").write_text(
            f"let &runtimepath ..= ',' .. {json.dumps(str(source / 'share/vim'))}\n"
            "filetype plugin indent on\nsyntax on\n")
        subprocess.run(["vim", "-es", "-N", "-n", "-i", "NONE", "-u", "vimrc", "kernel.sk", "-c",
                        f'call writefile(map({spots}, "{group}"), "groups")', "-c", "quit"],
                       cwd=folder, check=True)
        return Path(folder, "groups").read_text().splitlines()


def textmate_scope(rules: list[dict], line: str, word: str) -> str:
    """As in TextMate, the leftmost match wins, and of those the first rule."""
    position = 0
    wanted = line.index(word)
    while True:
        found = [(match, rule) for rule in rules if "match" in rule
                 if (match := re.compile(rule["match"]).search(line, position))]
        match, rule = min(found, key=lambda pair: pair[0].start(), default=(None, {}))
        if not match or match.start() > wanted:
            return ""
        for number, part in {"0": rule, **rule.get("captures", {})}.items():
            if "name" in part and match.start(int(number)) <= wanted < match.end(int(number)):
                return part["name"].removesuffix(".streamcc")
        position = match.end()


def main(source: Path) -> int:
    if not shutil.which("vim"):
        print("skipped: vim is not installed")
        return 77
    extension = source / "share/vscode"
    parts = json.loads((extension / "package.json").read_text())["contributes"]
    json.loads((extension / parts["languages"][0]["configuration"]).read_text())
    rules = json.loads((extension / parts["grammars"][0]["path"]).read_text())["patterns"]

    words = reserved_words(source)
    assert "RM_UNTIL" in words and "double" in words, words
    places = [case[:2] for case in CASES] + [(f"{word} x;", word) for word in words]
    seen = list(zip(vim_groups(source, places),
                    (textmate_scope(rules, *place) for place in places), strict=True))
    faults = [f"{case}: got {got}" for case, got in zip(CASES, seen) if case[2:] != got]
    faults += [f"{word} is plain in {got}" for word, got in zip(words, seen[len(CASES):])
               if not all(got)]
    print("\n".join(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
