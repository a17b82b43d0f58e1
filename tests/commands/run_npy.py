""".npy files, made and taken apart here with `struct` alone."""

import ast
import struct
from pathlib import Path

from harness import RunTest, main, words, write, write_idle


def npy(
    descr: object, shape: tuple[int, ...], data: bytes, fortran: bool = False, version: int = 1
) -> bytes:
    header = repr({"descr": descr, "fortran_order": fortran, "shape": shape}).encode()
    length = struct.Struct("<H" if version == 1 else "<I")
    header += b" " * (-(9 + length.size + len(header)) % 64) + b"\n"
    return b"\x93NUMPY" + bytes([version, 0]) + length.pack(len(header)) + header + data


def pack(code: str, *values: float) -> bytes:
    return struct.pack(code[0] + code[1] * len(values), *values)


def take_apart(name: str) -> tuple[object, tuple[int, ...], bytes]:
    content = Path(name).read_bytes()
    end = 10 + int.from_bytes(content[8:10], "little")
    header = ast.literal_eval(content[10:end].decode())
    assert content[:8] == b"\x93NUMPY\1\0" and end % 64 == 0 and not header["fortran_order"]
    return header["descr"], header["shape"], content[end:]


FLOATS = npy("<f4", (2, 3), pack("<f", *range(6)))
BODY = "1 {tag: 7, at: (1, 2, 3), mass: 0.5, alive: true}"
# Where the fuzzer starts.
SEEDS = [FLOATS, npy([("tag", ">i2", (1,)), ("alive", "<f2")], (2, 2), bytes(16), True)]


class Npy(RunTest):
    def test_reading(self) -> None:
        record = [
            ("mass", ">f4"),
            ("name", "<i2"),
            ("alive", "|b1"),
            ("at", "<i4", (3,)),
            ("tag", "<i8"),
        ]
        records = npy(record, (1,), pack(">f", 0.5) + struct.pack("<h?3iq", 9, True, 1, 2, 3, 7))
        self.reads(
            [
                ("float", "plain.npy", FLOATS, "2x3 0 1 2 3 4 5"),
                ("float", "plain.npy@3x2", FLOATS, "3x2 0 1 2 3 4 5"),
                ("float3", "plain.npy", FLOATS, "2 (0, 1, 2) (3, 4, 5)"),
                ("int", "plain.npy", FLOATS, "2x3 0 1 2 3 4 5"),
                (
                    "float",
                    "fortran.npy",
                    npy("<f4", (2, 3), pack("<f", 0, 3, 1, 4, 2, 5), True),
                    "2x3 0 1 2 3 4 5",
                ),
                (
                    "short2",
                    "cube.npy",
                    npy(">i2", (2, 2, 2), pack(">h", 0, 4, 2, 6, 1, 5, 3, 7), True),
                    "2x2 (0, 1) (2, 3) (4, 5) (6, 7)",
                ),
                ("double", "big.npy", npy(">f8", (2,), pack(">d", 0.1, -2), version=2), "2 0.1 -2"),
                ("float", "big4.npy", npy(">f4", (2,), pack(">f", 0.5, -2), version=3), "2 0.5 -2"),
                (
                    "float",
                    "half.npy",
                    npy("<f2", (3,), pack("<e", -1.5, 2**-24, float("inf"))),
                    "3 -1.5 5.9604645e-08 inf",
                ),
                ("bool", "flags.npy", npy("|b1", (3,), b"\0\1\2"), "3 false true true"),
                (
                    "ulong",
                    "long.npy",
                    npy("<i8", (), pack("<q", 2**63 - 1)),
                    "1 9223372036854775807",
                ),
                (
                    "float2",
                    "complex.npy",
                    npy("<c16", (2, 2), pack("<d", 0, 1, 4, 5, 2, 3, 6, 7), True),
                    "2x2 (0, 1) (2, 3) (4, 5) (6, 7)",
                ),
                ("float", "none.npy", npy("<f4", (0, 3), b"", True), "0x3"),
                ("Body", "records.npy", records, BODY),
                ("float", "records.npy:mass", records, "1 0.5"),
            ]
        )

    def test_large_arrays(self) -> None:
        rows, columns = 301, 257
        by_column = (row * columns + column for column in range(columns) for row in range(rows))
        write("fortran.npy", npy("<f8", (rows, columns), pack("<d", *by_column), True))
        write("double.npy", npy("<f8", (rows, columns), pack("<d", *range(rows * columns))))
        self.saves([("float", "fortran.npy", "a.npy"), ("float", "double.npy", "b.npy")])
        expected = ("<f4", (rows, columns), pack("<f", *range(rows * columns)))
        self.assertTrue(take_apart("a.npy") == expected == take_apart("b.npy"))

    def test_rounding_is_told_once(self) -> None:
        self.reads(
            [("float", "x.npy", npy("<f8", (3,), pack("<d", 0.5, 0.1, 0.2)), "3 0.5 0.1 0.2")],
            ["x.npy[1]: warning: 0.1 is rounded to type float"],
        )

    def test_faults(self) -> None:
        late = npy("<f8", (40000,), pack("<d", *[0.1] * 39999, 1e300))
        self.refuses(
            [
                ("float", "x.npy", FLOATS[:-5], "x.npy[1][1]: error: the file is cut short"),
                ("float", "x.npy", FLOATS[:40], "cut short in its header"),
                ("float", "x.npy", FLOATS[:3], "cut short in its header"),
                ("float", "x.npy", b"", "the file is empty"),
                ("float", "x.npy", b"PK\3\4", "not savez"),
                (
                    "float",
                    "x.npy",
                    FLOATS.replace(b"False", b"Fakse"),
                    "header is damaged at byte 44",
                ),
                ("float", "x.npy", npy("<f4", (2**40, 2**40), b""), "cut short"),
                ("float", "x.npy", npy("|O", (1,), b"0"), "its type '|O'"),
                ("float", "x.npy", npy([("a", "<f4", (2**40,))], (1,), b"0"), "limit of 1 MiB"),
                ("float", "x.npy", npy("|u1", (1,) * 5, b"0"), "at most 4"),
                (
                    "float",
                    "x.npy",
                    npy("<c8", (1,), bytes(8)),
                    "has 2 numbers, but type float has 1",
                ),
                ("float2", "x.npy", FLOATS, "last extent must be 2, not 3"),
                ("float", "x.npy", late, "x.npy[39999]: error: 1e+300 is outside the range"),
                (
                    "int",
                    "x.npy",
                    npy("<f4", (2, 2), pack("<f", 0, 0.5, 0, 0), True),
                    "x.npy[1][0]: error: 0.5 is not a whole",
                ),
                (
                    "uchar",
                    "x.npy",
                    npy("<i8", (1,), pack("<q", -1)),
                    "-1 is outside the range of type uchar",
                ),
            ]
        )

    def test_writing(self) -> None:
        self.saves(
            [
                ("short3", "ramp@2", "a.npy"),
                ("bool", "0,1", "b.npy"),
                ("Body", "7,1,2,3,0.5,1@1", "c.npy"),
            ]
        )
        self.assertEqual(take_apart("a.npy"), ("<i2", (2, 3), pack("<h", *range(6))))
        self.assertEqual(take_apart("b.npy"), ("|b1", (2,), b"\0\1"))
        descr, shape, data = take_apart("c.npy")
        self.assertEqual((shape, data), ((1,), struct.pack("<b3x3fd?7x", 7, 1, 2, 3, 0.5, True)))
        self.assertEqual(
            descr,
            [
                ("tag", "|i1", ()),
                ("", "|V3"),
                ("at", "<f4", (3,)),
                ("mass", "<f8", ()),
                ("alive", "|b1", ()),
                ("", "|V7"),
            ],
        )
        self.assertEqual(
            words(self.call(write_idle(["Body x<>"]), "x=c.npy")[0]), f"x: Body {BODY}"
        )


if __name__ == "__main__":
    main()
