"""PNG files, made and taken apart here with zlib alone."""

import struct
import zlib
from collections.abc import Sequence
from pathlib import Path

from harness import RunTest, main, write_idle

GREY, COLOUR, PALETTE, GREY_ALPHA, COLOUR_ALPHA = 0, 2, 3, 4, 6


def chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png(
    size: tuple[int, int],
    depth: int,
    kind: int,
    rows: Sequence[Sequence[int]],
    extra: bytes = b"",
    interlaced: bool = False,
) -> bytes:
    header = struct.pack(">IIBBBBB", size[1], size[0], depth, kind, 0, 0, interlaced)
    data = zlib.compress(b"".join(bytes([0, *row]) for row in rows))
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + extra
        + chunk(b"IDAT", data)
        + chunk(b"IEND", b"")
    )


def first_row(name: str) -> tuple[int, int, list[int]]:
    """The depth, the kind and the bytes of an image that has one row."""
    content = Path(name).read_bytes()
    depth, kind = content[24:26]
    method, *row = zlib.decompressobj().decompress(content[content.index(b"IDAT") + 4 :])
    step = depth // 8 * {GREY: 1, GREY_ALPHA: 2, COLOUR: 3, COLOUR_ALPHA: 4}[kind]
    for i in range(step, len(row)):
        left = row[i - step]
        row[i] = (row[i] + [0, left, 0, left // 2, left][method]) % 256
    return depth, kind, row


GREYS = png((2, 2), 8, GREY, [[0, 51], [102, 255]])
DEEP = png((1, 2), 16, GREY, [[255, 255, 1, 0]])
CLEAR = png((1, 2), 8, COLOUR_ALPHA, [[9, 9, 9, 255, 255, 0, 0, 128]])
COLOURS = chunk(b"PLTE", bytes([1, 2, 3, 4, 5, 6]))
# Where the fuzzer starts.
SEEDS = [GREYS, DEEP, CLEAR]


class Png(RunTest):
    def test_reading(self) -> None:
        self.reads(
            [
                ("uchar", "grey.png", GREYS, "2x2 0 51 102 255"),
                ("float", "grey.png", GREYS, "2x2 0 0.2 0.4 1"),
                ("int", "grey.png", GREYS, "2x2 0 51 102 255"),
                ("uchar4", "one.png", png((1, 1), 8, GREY, [[7]]), "1x1 (7, 7, 7, 255)"),
                ("bool", "bits.png", png((1, 3), 1, GREY, [[0b10100000]]), "1x3 true false true"),
                ("ushort", "deep.png", DEEP, "1x2 65535 256"),
                (
                    "double3",
                    "deep3.png",
                    png((1, 1), 16, COLOUR, [[255, 255, 51, 51, 0, 0]]),
                    "1x1 (1, 0.2, 0)",
                ),
                ("uchar2", "alpha.png", png((1, 1), 8, GREY_ALPHA, [[3, 4]]), "1x1 (3, 4)"),
                ("int4", "alpha.png", png((1, 1), 8, GREY_ALPHA, [[3, 4]]), "1x1 (3, 3, 3, 4)"),
                ("uchar4", "clear.png", CLEAR, "1x2 (9, 9, 9, 255) (255, 0, 0, 128)"),
                (
                    "uchar3",
                    "palette.png",
                    png((1, 2), 4, PALETTE, [[0x10]], COLOURS),
                    "1x2 (4, 5, 6) (1, 2, 3)",
                ),
                (
                    "uchar4",
                    "holes.png",
                    png((1, 2), 8, PALETTE, [[1, 0]], COLOURS + chunk(b"tRNS", b"\0")),
                    "1x2 (4, 5, 6, 255) (1, 2, 3, 0)",
                ),
                (
                    "uchar",
                    "laced.png",
                    png((2, 2), 8, GREY, [[1], [2], [3, 4]], interlaced=True),
                    "2x2 1 2 3 4",
                ),
                (
                    "uchar",
                    "gamma.png",
                    png((1, 1), 8, GREY, [[99]], chunk(b"gAMA", struct.pack(">I", 100000))),
                    "1x1 99",
                ),
            ]
        )

    def test_losses_are_told(self) -> None:
        self.reads(
            [("uchar", "clear.png", CLEAR, "1x2 9 76"), ("uchar", "deep.png", DEEP, "1x2 255 1")],
            [
                "clear.png[0][1]: warning: colours are turned to grey for type uchar",
                "clear.png[0][1]: warning: transparency is dropped",
                "deep.png[0][1]: warning: samples are rounded",
            ],
        )

    def test_faults(self) -> None:
        self.refuses(
            [
                ("float", "x.png", GREYS[:45], "x.png: error: the file is cut short, at byte 45"),
                ("float", "x.png", GREYS[:-4], "cut short"),
                ("float", "x.png", GREYS[:20] + b"\1" + GREYS[21:], "CRC error"),
                ("float", "x.png", b"\xff\xd8\xff\xe0 a JPEG", "Not a PNG"),
                (
                    "char",
                    "x.png",
                    GREYS,
                    "x.png[1][1]: error: a sample is outside the range of type char",
                ),
                ("Body", "x.png", GREYS, "a pixel is 1 to 4 numbers"),
            ]
        )
        self.assertIn(
            "'x' is int 8",
            self.call(write_idle(["int x<>"]), "x=ramp@8", "-o", "y.png", status=1)[1],
        )
        self.assertIn(
            ":auto or", self.call("idle.sk", "x=ramp@2x2", "-o", "y.png:all", status=1)[1]
        )

    def test_writing(self) -> None:
        cases = [
            ("float", "0,0.2,1@1x3", "real.png", (8, GREY, [0, 51, 255])),
            ("float", "0.2,7,-1@1x3", "clipped.png", (8, GREY, [51, 255, 0])),
            ("float", "-10,-6,10,inf@1x4", "auto.png:auto", (8, GREY, [0, 51, 255, 255])),
            ("float2", "5,1,9,0.2@1x2", "alpha.png:auto", (8, GREY_ALPHA, [0, 255, 255, 51])),
            ("int", "0,800,2000@1x3", "range.png:1000:0", (8, GREY, [255, 51, 0])),
            ("bool", "1,0@1x2", "flags.png", (8, GREY, [255, 0])),
            ("ushort", "258,65535@1x2", "deep.png", (16, GREY, [1, 2, 255, 255])),
            ("uchar4", "ramp@1x2", "bytes.png", (8, COLOUR_ALPHA, list(range(8)))),
            ("int", "ramp@1x2x3", "planes.png", (8, COLOUR, list(range(6)))),
        ]
        errors = self.saves([case[:3] for case in cases])
        self.assertEqual(len(errors.splitlines()), 1, errors)
        self.assertIn("clipped.png: warning: p1[0][1] is 7, and what lies outside 0 to 1", errors)
        for *_, name, expected in cases:
            self.assertEqual(first_row(name.split(":")[0]), expected, name)


if __name__ == "__main__":
    main("x.png")
