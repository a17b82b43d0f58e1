"""Cuts the project's kernel files into small inputs for the fuzzer: one for each function, with
the definitions that it names. A corpus called `files` gets data files instead, and one called
`tuning` tuning files.

usage: seeds.py SOURCE_DIR CORPUS_DIR
"""

import hashlib
import importlib
import random
import re
import sys
from pathlib import Path

LONGEST = 2000


def definitions(source: str) -> list[str]:
    source = re.sub(r"//.*|/\*(?s:.*?)\*/", "", source)
    return [part.strip() + "\n" for part in re.split(r"\n(?=[a-z#])", source) if part.strip()]


def name_of(definition: str) -> str:
    found = re.search(r"#define (\w+)|\} *(\w+);\s*$" if definition.startswith(("#", "typedef"))
                      else r"(\w+) *[(\[=]", definition)
    return found[found.lastindex or 0] if found else ""


def with_needs(parts: list[str]) -> str:
    """The last of the parts, after those that it needs."""
    text = parts[-1]
    for part in reversed(parts[:-1]):
        if name_of(part) and re.search(rf"\b{name_of(part)}\b", text):
            text = part + text
    return text


def write_data_files(source: Path, corpus: Path) -> None:
    """Each starts with the number of its format."""
    sys.path.append(str(source / "tests/commands"))
    for kind, name in enumerate(("npy", "csv", "png", "market")):
        for index, seed in enumerate(importlib.import_module(f"run_{name}").SEEDS):
            content = seed.encode() if isinstance(seed, str) else seed
            (corpus / f"{name}{index}").write_bytes(bytes([kind]) + content)


def write_tuning_files(source: Path, corpus: Path) -> None:
    """Each has one schedule, with about half of the choices."""
    listed = (source / "compiler/passes/choices.def").read_text()
    choices = re.findall(r'^CHOICE\(\w+, "(\w+)", (.*)\)', listed, re.M)
    dice = random.Random(0)
    for number in range(500):
        target = dice.choice(("sse", "avx2", "avx512", "neon", "spu", "cuda", "cuda", "opencl"))
        words = [f"{name}={dice.choice(values.split(', '))}" for name, values in choices
                 if dice.random() < 0.5]
        line = f"f {target} {dice.choice(('default', 'strict'))} {number:016x} {' '.join(words)}"
        (corpus / f"tuning{number}").write_text(f"streamcc-tuning 1\n{line}  # seed\nend\n")


def main(source: Path, corpus: Path) -> None:
    corpus.mkdir(parents=True, exist_ok=True)
    if writer := {"files": write_data_files, "tuning": write_tuning_files}.get(corpus.name):
        writer(source, corpus)
        return
    for folder in ("samples", "tests"):
        for path in [*(source / folder).rglob("*.sk"), *(source / folder).rglob("*.br")]:
            parts = definitions(path.read_text(errors="replace"))
            for count in range(1, len(parts) + 1):
                seed = with_needs(parts[:count]).encode()
                if len(seed) <= LONGEST:
                    (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
