"""Tables as spreadsheets, pandas, R and people save them."""

from pathlib import Path

from harness import RunTest, main, write, write_idle

SAME_TABLE = [
    "1.5,2\n-3,4\n",
    "1.5,2\n-3,4",
    "\ufeffx,y\r\n1.5,2\r\n-3,4\r\n",
    "\ufeff1.5,2\r-3,4\r",
    "\n\n1.5,2\n\n  \n,\n-3,4\n\n",
    "Results of May\n\nx,y\n1.5,2\n-3,4\n",
    "Results,,\nRuns:,2,\n,,\nx,y,\n1.5,2,\n-3,4,\n",
    "sep=;\nx;y\n1,5;2\n-3;4\n",
    "1.5;2\n-3;4\n",
    "x\ty\n1,5\t2\n-3\t4\n",
    "1.5|2\n-3|4\n",
    "# x y\n  1.5e+00   2\n# a remark\n -3.0e+00   4\n",
    "1.5, 2\n-3, 4\n",
    '"x, in\nmetres","y"\n"1.5","2"\n"-3","4"\n',
    '"1,5",2\n-3,4\n',
    ",0,1\n0,1.5,2\n1,-3,4\n",
    '"","x","y"\n"a",1.5,2\n"b",-3,4\n',
    ",1.5,2\n,-3,4\n",
    b"L\xe4nge;H\xf6he\n1,5;2\n-3;4\n",
]
NAMED = "name,y,x,note\nann,1,2,\nbob,3,4,late\n"
# Where the fuzzer starts.
SEEDS = [*SAME_TABLE, NAMED]


class Csv(RunTest):
    def test_dialects(self) -> None:
        self.reads(
            [("float", f"{i}.csv", table, "2x2 1.5 2 -3 4") for i, table in enumerate(SAME_TABLE)]
        )

    def test_shapes_and_columns(self) -> None:
        self.reads(
            [
                ("int", "column.csv", "n\n1\n2\n", "2 1 2"),
                ("int[][]", "column.csv", "n\n1\n2\n", "2x1 1 2"),
                ("int", "row.txt", "1 2 3\n", "3 1 2 3"),
                ("int2", "wide.tsv", "1\t2\t3\t4\n5\t6\t7\t8\n", "2x2 (1, 2) (3, 4) (5, 6) (7, 8)"),
                ("int", "named.CSV:x", NAMED, "2 2 4"),
                ("int", "named.CSV:3,Y", NAMED, "2x2 2 1 4 3"),
                ("int2", "named.CSV", NAMED, "2 (2, 1) (4, 3)"),
                ("bool", "flags.csv", "TRUE\nfalse\n1\n", "3 true false true"),
            ]
        )

    def test_doubts_are_told(self) -> None:
        self.reads(
            [
                ("float", "a.csv", "1\n16777217\n", "2 1 16777216"),
                ("float", "b.csv", "0,1\n0.5,2\n", "2x2 0 1 0.5 2"),
                ("float", "c.csv", "price\n1,5\n", "2 1 5"),
                ("float", "d.csv", "price\nunknown\n2\n", "1 2"),
                ("float", "e.csv:n", "who,n\nann,1\nTotal,1\n", "2 1 1"),
            ],
            [
                "a.csv:2: column 1: warning: 16777217 is rounded",
                "b.csv:1: warning: this row is read as data",
                "c.csv:2: warning: two columns are read under a heading of one",
                "d.csv:2: warning: this row has no number",
                "e.csv:3: warning: this row looks like a total",
            ],
        )

    def test_faults(self) -> None:
        self.refuses(
            [
                (
                    "float",
                    "x.csv",
                    "x,y\r\n1,2\r\n\r\n3\r\n",
                    "x.csv:4: error: this row has 1 column, but the first has 2",
                ),
                ("float", "x.csv", "1,2\r3,4,5", "x.csv:2: error: this row has 3 columns"),
                (
                    "float",
                    "x.csv",
                    "1,2,3\n4,,6\n",
                    "x.csv:2: column 2: error: a number is missing",
                ),
                ("float", "x.csv", 'x\n""\n1\n', "x.csv:2: column 1: error: a number is missing"),
                (
                    "float",
                    "x.csv",
                    "x\n1\n#N/A\n",
                    "x.csv:3: column 1: error: '#N/A' is not a number",
                ),
                (
                    "float",
                    "x.csv",
                    "O.5,2\n3,4\n",
                    "x.csv:1: column 1: error: 'O.5' is not a number",
                ),
                ("float", "x.csv", "1,2\nx,y\n3,4\n", "x.csv:2: column 1"),
                ("float", "x.csv", '"1,234",5\n', "nothing between thousands"),
                ("float", "x.csv", "1.234;0,5\n", "x.csv:1: column 2"),
                ("float", "x.csv", '1,2\n"3,4\n', "x.csv:2: error: a quote is never closed"),
                ("float", "x.csv", "x,y\n", "no row of numbers"),
                ("float", "x.csv", "1,2\n".encode("utf-16"), "save it as UTF-8"),
                ("float", "x.csv", NAMED, "write x.csv:NAME,NAME"),
                ("float", "x.csv:z", NAMED, "no column 'z'"),
                ("float3", "x.csv", "1,2\n", "takes 3 numbers, but a row has 2"),
                ("int", "x.csv", "1;2,5\n", "x.csv:1: column 2: error: 2,5 is not a whole number"),
                ("int", "x.csv", "1,2\r\n" * 250000 + "1,x\r\n", "x.csv:250001: column 2"),
            ]
        )

    def test_writing(self) -> None:
        body = "7,1,2,3,0.1,1@1"
        self.saves(
            [
                ("float", "ramp:0:0.1@2x2", "a.csv"),
                ("int2", "ramp@2", "b.tsv"),
                ("Body", body, "c.csv"),
            ]
        )
        self.assertEqual(Path("a.csv").read_text(), "0,0.1\n0.2,0.3\n")
        self.assertEqual(Path("b.tsv").read_text(), "0\t1\n2\t3\n")
        self.assertEqual(
            Path("c.csv").read_text(), "tag,at_x,at_y,at_z,mass,alive\n7,1,2,3,0.1,1\n"
        )

    def test_pieces_join_in_order(self) -> None:
        rows = [f"{i},{i}.25\n" for i in range(150000)]
        write("x.csv", "".join(row + "\n" * (i % 1000 == 0) for i, row in enumerate(rows)))
        self.saves([("double", "x.csv", "y.csv")])
        self.assertTrue(Path("y.csv").read_text() == "".join(rows))

    def test_pipes(self) -> None:
        output, errors = self.call(
            write_idle(["int x<>", "int n"]), "x=-", "n=3", "-o", "x=-", input=b"1;2\n3;4\n"
        )
        self.assertEqual((output, errors), ("1,2\n3,4\n", "n = 3\n"))


if __name__ == "__main__":
    main("x.csv")
