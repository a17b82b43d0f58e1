"""Matrix Market files, as dense arrays and as compressed rows."""

import random
from pathlib import Path

from harness import RunTest, main, write


def matrix(kind: str, body: str) -> str:
    return f"%%MatrixMarket matrix {kind}\n" + body.replace("/", "\n") + "\n"


def real(body: str) -> str:
    return matrix("coordinate real general", body)


UNSORTED = real("% a remark//3 4 4/3 4 1.5/1 3 2/  1\t1 3e0/3 4 1")
# Where the fuzzer starts.
SEEDS = [
    UNSORTED,
    matrix("array complex hermitian", "2 2/1 0/2 3/4 0"),
    matrix("array integer skew-symmetric", "2 2/7"),
    matrix("coordinate pattern symmetric", "2 2 2/1 1/2 1"),
]


class Market(RunTest):
    def test_reading(self) -> None:
        self.reads(
            [
                ("float", "a.mtx", UNSORTED, "3x4 3 0 2 0 0 0 0 0 0 0 0 2.5"),
                ("float", "a.mtx:values", UNSORTED, "3 3 2 2.5"),
                ("int", "a.mtx:columns", UNSORTED, "3 0 2 3"),
                ("long", "a.mtx:rows", UNSORTED, "3 0 0 2"),
                ("uint", "a.mtx:row_start", UNSORTED, "4 0 2 2 3"),
                (
                    "int",
                    "b.mtx",
                    matrix("coordinate pattern symmetric", "2 2 2/1 1/2 1"),
                    "2x2 1 1 1 0",
                ),
                (
                    "int",
                    "c.mtx",
                    matrix("Coordinate Integer Skew-Symmetric", "2 2 1/2 1 5"),
                    "2x2 0 -5 5 0",
                ),
                (
                    "float2",
                    "d.mtx",
                    matrix("coordinate complex hermitian", "2 2 1/2 1 1 2"),
                    "2x2 (0, 0) (1, -2) (1, 2) (0, 0)",
                ),
                (
                    "int",
                    "e.mtx",
                    matrix("array real general", "2 3/1/4/2/5/3/6"),
                    "2x3 1 2 3 4 5 6",
                ),
                ("int", "f.mtx", matrix("array real symmetric", "2 2/1/2/3"), "2x2 1 2 2 3"),
                ("int", "g.mtx", matrix("array real skew-symmetric", "2 2/7"), "2x2 0 -7 7 0"),
                (
                    "float[]",
                    "h.mtx",
                    "\ufeff" + matrix("array real general", "2 1/0.1/2").replace("\n", "\r\n"),
                    "2 0.1 2",
                ),
                ("int", "i.mtx:row_start", real("2 2 0"), "3 0 0 0"),
            ]
        )

    def test_parameters_take_parts_by_name(self) -> None:
        write("a.mtx", UNSORTED)
        self.prints(
            "spmv values=a.mtx columns=a.mtx row_start=a.mtx x=ramp:1@4", "y: double 3 9 0 10"
        )

    def test_a_large_matrix_in_any_order(self) -> None:
        size = 400
        entries = [f"{i + 1} {j + 1} {i * j}.000" for i in range(size) for j in range(i + 1)]
        random.Random(0).shuffle(entries)
        write(
            "a.mtx",
            matrix(
                "coordinate real symmetric", f"{size} {size} {len(entries)}/" + "/".join(entries)
            ),
        )
        self.saves([("int", "a.mtx:values", "b.mtx")])
        expected = [str(i * j) for i in range(size) for j in range(size)]
        self.assertTrue(Path("b.mtx").read_text().splitlines()[2:] == expected)

    def test_faults(self) -> None:
        self.refuses(
            [
                (
                    "float",
                    "x.mtx",
                    real("2 2 3/1 1 1/2 2 1"),
                    "x.mtx:4: error: the file is cut short after 2 entries",
                ),
                ("float", "x.mtx", real("2 2 2/1 1 1/2 2"), "x.mtx:4: error: a number is missing"),
                (
                    "float",
                    "x.mtx",
                    real("2 2 1/1 1 1/2 2 1"),
                    "ends after 2 entries, but its sizes call for 1",
                ),
                (
                    "float",
                    "x.mtx",
                    real("2 2 1/0 1 1"),
                    "x.mtx:3: error: rows and columns count from 1",
                ),
                ("float", "x.mtx", real("2 2 1/1 3 1"), "x.mtx:3: error: this entry lies outside"),
                ("float", "x.mtx", real("2 2 1/1 1 1 1"), "too many numbers"),
                ("float", "x.mtx", real("2 2 1/1 1 1,5"), "'1,5' is not a number"),
                ("float", "x.mtx", real("2 2"), "x.mtx:2: error: expected the numbers of rows"),
                ("float", "x.mtx", real("3000000000 2 0"), "the limit is"),
                ("float", "x.mtx", "2 2 0\n", "x.mtx:1: error: expected '%%MatrixMarket matrix'"),
                (
                    "float",
                    "x.mtx",
                    matrix("coordinate real symmetric", "2 2 2/1 2 1/2 1 1"),
                    "only one of (1, 2) and (2, 1)",
                ),
                (
                    "float",
                    "x.mtx",
                    matrix("array complex general", "1 1/1 2"),
                    "complex numbers do not suit",
                ),
                ("int", "x.mtx", UNSORTED, "x.mtx: entry (3, 4): error: 2.5 is not a whole number"),
                (
                    "char",
                    "x.mtx:columns",
                    real("1 200 1/1 200 1"),
                    "199 is outside the range of type char",
                ),
                ("float[]", "x.mtx", UNSORTED, "say which part 'x' is to get"),
            ]
        )

    def test_writing(self) -> None:
        self.saves([("int", "ramp@2x3", "a.mtx"), ("float2", "0.5,1,2,3", "b.mtx")])
        self.assertEqual(
            Path("a.mtx").read_text(), matrix("array integer general", "2 3/0/3/1/4/2/5")
        )
        self.assertEqual(
            Path("b.mtx").read_text(), matrix("array complex general", "2 1/0.5 1/2 3")
        )


if __name__ == "__main__":
    main()
