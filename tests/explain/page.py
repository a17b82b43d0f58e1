"""Reads the page of -explain=html back: the source, the remarks, and the code of each line."""

from __future__ import annotations

from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path


@dataclass
class Remark:
    line: str  # the id of its source line, such as "f0-12"
    targets: int
    kind: str = ""
    kernel: str = ""  # set only where the line serves several
    names: str = ""
    text: str = ""


@dataclass
class Function:
    target: str
    name: str = ""
    text: str = ""
    lines: dict[str, str] = field(default_factory=dict)


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.bits: dict[str, int] = {}
        self.source: dict[str, str] = {}
        self.remarks: list[Remark] = []
        self.functions: list[Function] = []
        self.elements: list[tuple[str, dict[str, str]]] = []
        self._open: list[tuple[str, dict[str, str]]] = []
        self._heading = ""
        self.feed(path.read_text(encoding="utf-8", errors="replace"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = (tag, {name: value or "" for name, value in attrs})
        self.elements.append(element)
        if tag not in ("meta", "link", "input"):
            self._open.append(element)
        if element[1].get("class") == "line":
            self.source[element[1]["id"]] = ""
        elif tag == "li":
            self.remarks.append(Remark(next(reversed(self.source)), int(element[1]["data-targets"])))
        elif tag == "details":
            self.functions.append(Function(self._heading))

    def handle_endtag(self, tag: str) -> None:
        assert self._open.pop()[0] == tag, f"</{tag}> closes another element"

    def handle_data(self, data: str) -> None:
        tags = [tag for tag, _ in self._open]
        if "li" in tags[:-1]:
            part = {"b": "kind", "i": "kernel", "code": "names"}.get(tags[-1], "text")
            setattr(self.remarks[-1], part, getattr(self.remarks[-1], part) + data)
        elif "pre" in tags:
            self._add_code(data)
        elif tags[-1:] == ["code"]:
            self.source[self._open[-2][1]["id"]] += data
        elif tags[-1:] == ["summary"]:
            self.functions[-1].name = data
        elif tags[-1:] == ["label"]:
            self.bits[data] = int(self.elements[-1][1]["value"])
        elif tags[-1:] == ["h2"]:
            self._heading = data

    def _add_code(self, data: str) -> None:
        function = self.functions[-1]
        function.text += data
        line = self._open[-1][1].get("data-line")  # which leaves out the quoted source
        if line:
            function.lines[line] = function.lines.get(line, "") + data

    def said(self, target: str) -> list[Remark]:
        return [remark for remark in self.remarks if remark.targets & self.bits[target]]

    def code(self, kernel: str, target: str) -> list[Function]:
        return [f for f in self.functions if f.name.startswith(f"{kernel}_{target}_")]
