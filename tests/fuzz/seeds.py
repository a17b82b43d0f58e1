"""Cuts the project's kernel files into small inputs for the fuzzer: one for each function, with
the definitions that it names.

usage: seeds.py SOURCE_DIR CORPUS_DIR
"""

import hashlib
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


def main(source: Path, corpus: Path) -> None:
    corpus.mkdir(parents=True, exist_ok=True)
    for folder in ("samples", "tests"):
        for path in [*(source / folder).rglob("*.sk"), *(source / folder).rglob("*.br")]:
            parts = definitions(path.read_text(errors="replace"))
            for count in range(1, len(parts) + 1):
                seed = with_needs(parts[:count]).encode()
                if len(seed) <= LONGEST:
                    (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
