"""Parameters of every kind, their sources and shapes, and what is printed."""

import os
import re
import statistics

from harness import KERNELS, RunTest, main, words, write_idle


class Kinds(RunTest):
    def test_values(self) -> None:
        self.prints("axpy a=2 x=ramp@4 y=0.5", "r: float 4 0.5 2.5 4.5 6.5")
        self.prints("moved body={2,{1,2,3},5,true} by=10 -shape=1", "at: float3 1 (21, 22, 23)")

    def test_results(self) -> None:
        self.prints("split x=3,4", "half: int 2 1 2 odd: bool 2 true false")
        self.prints("total x=ramp:1 -shape=1e2", "sum = 5050")
        self.prints("row_sums x=1,2;3,4 sums=@2x1", "sums: int 2x1 3 7")
        self.prints("running x=ones@4", "sums: int 4 1 2 3 4")

    def test_scatter_arrays(self) -> None:
        self.prints("count x=0,2,2 bins=10@3", "bins: int 3 11 10 12")
        self.prints("reverse x=1,2,3", "r: int 3 3 2 1")

    def test_pushes(self) -> None:
        self.prints("repeat x=2,0,1 calls=0", "calls: int 3 1 1 1 r: long 3 0 1 0")
        self.fails("repeat x=2,0,1 calls=0 r=@2", 1, "it needs 3 elements")

    def test_more_pushes_than_room_start_from_the_same_state(self) -> None:
        self.prints(
            "repeat x=200000,1 calls=5,6",
            "calls: int 2 6 7 r: long 200001 0 1 2 3 ... 199997 199998 199999 0",
        )

    def test_pipeline(self) -> None:
        self.prints("grow limit=20 x=1,2 steps=100", "x: int 2 8 16 steps = 103 sum = 24")

    def test_domain_without_streams(self) -> None:
        self.prints("greet n=7 -shape=1", "instance 7")
        self.fails("greet n=7", 2, "give -shape")

    def test_compiler_options_and_targets(self) -> None:
        self.prints("positions --shape 2 -D OFFSET=5 -target=scalar -strict", "r: int 2 5 6")
        self.fails("positions -shape=2 -target=spu", 1, "error: the target spu is not available")
        environment = {**os.environ, "SK_TARGET": "spu"}
        self.assertIn("spu", self.call(KERNELS, "total", "x=1", status=1, env=environment)[1])

    def test_a_failed_check_writes_nothing(self) -> None:
        self.fails("count x=0,7 bins=@3 -o bins.npy", 1, "the shapes were x@2 bins@3")
        self.assertEqual(os.listdir(), [])


class Shapes(RunTest):
    def test_inputs_broadcast(self) -> None:
        self.prints("axpy a=1 x=1,2 y=[[10],[20]]", "r: float 2x2 11 12 21 22")
        self.fails("axpy a=1 x=1,2 y=1,2,3", 1, "'y' has shape 3, but 'x' has shape 2")

    def test_subscripts_imply_the_domain(self) -> None:
        self.prints("multiply A=ramp@1x2 B=ramp@2x3", "c: int 1x3 3 4 5")
        self.prints("blur weights=1@3 image=ramp@1x4", "r: int 1x4 1 3 6 8")
        self.prints(
            "spmv values=1,2,3 columns=0,2,1 row_start=0,2,3 x=1,10,100", "y: double 2 201 30"
        )

    def test_open_shapes_are_asked_for(self) -> None:
        self.fails("axpy a=1 x=ramp y=1", 2, "give -shape=SHAPE or x=ramp@SHAPE")
        self.fails("look_up table=1,2,3 keys=0,1", 2, "the shape of 'r' does not follow")
        self.fails("row_sums x=ramp@2x2", 2, "sums=@SHAPE")
        self.fails("count x=1,2", 2, "bins=@SHAPE")


class Sources(RunTest):
    def numbers(self, *arguments: str) -> list[list[float]]:
        kernel = write_idle(["float a<>", "float b<>", "char c<>", "double d<>"])
        output = self.call(kernel, *arguments, "-shape=4k", "-all")[0]
        return [[float(word) for word in part.split()] for part in re.split(r"\w: .*", output)[1:]]

    def test_random_numbers(self) -> None:
        sources = ("a=random", "b=random", "c=random:-3:3", "d=normal:10:2")
        a, b, c, d = self.numbers(*sources)
        self.assertTrue(0 <= min(a) < 0.01 and 0.99 < max(a) < 1 and a != b)
        self.assertEqual(set(c), set(range(-3, 3)))
        self.assertAlmostEqual(statistics.mean(d), 10, delta=0.15)
        self.assertAlmostEqual(statistics.stdev(d), 2, delta=0.15)
        self.assertEqual(self.numbers(*sources)[0], a)
        self.assertNotEqual(self.numbers(*sources, "-seed=1")[0], a)

    def test_lists_and_generators(self) -> None:
        kernel = write_idle(["int2 a<>", "int2 b<>", "int c<>", "float d<>", "Body e<>"])
        sources = "a=1,2,3,4 b=[1,2],[3,4] c=identity@2x3 d=ramp:1:-0.25@3 e=1,2,3,4,5,false"
        self.assertEqual(
            words(self.call(kernel, *sources.split(), "-shape=1")[0]),
            "a: int2 2 (1, 2) (3, 4) b: int2 2 (1, 2) (3, 4) c: int 2x3 1 0 0 0 1 0 "
            "d: float 3 1 0.75 0.5 e: Body 1 {tag: 1, at: (2, 3, 4), mass: 5, alive: false}",
        )

    def test_long_dimensions_are_abridged(self) -> None:
        lines = self.call(write_idle(["int x<>"]), "x=ramp@5x20x20")[0].splitlines()
        self.assertEqual(
            lines[:3],
            ["x: int 5x20x20", "[0]", "     0     1     2     3  ...    16    17    18    19"],
        )
        self.assertEqual((len(lines), lines[6], lines[11:13]), (22, "  ...", ["...", "[4]"]))

    def test_faults(self) -> None:
        for source, status, message in [
            ("1.5", 1, "x=1.5: error: 1.5 is not a whole number"),
            ("1,3e9", 1, "3e9 is outside the range of type int"),
            ("1,two", 1, "'two' is not a number"),
            ("1,2;3", 1, "rows differ in length"),
            ("[[1,2],3]", 1, "rows differ in length"),
            ("[1,2", 1, "brackets do not match"),
            ("1,2,3@2x2", 1, "3 elements of type int do not fill the shape 2x2"),
            ("ramp:2147483647@2", 1, "element [1] would be 2147483648"),
            ("random:5@2", 1, "random:LOW:HIGH"),
            ("random:0:1e60@2", 1, "could be"),
            ("zeros@1e9x1e9", 1, "not enough memory"),
            ("photo.jpg", 2, "a file that ends in .npy"),
            ("missing.npy", 1, "missing.npy: error: cannot read it"),
        ]:
            self.assertIn(
                message, self.call(write_idle(["int x<>"]), f"x={source}", status=status)[1]
            )


class Usage(RunTest):
    def test_help_has_an_example(self) -> None:
        self.assertIn("  streamcc run saxpy.sk a=2", self.call("--help")[0])

    def test_mistakes(self) -> None:
        self.fails("", 2, "name one of its kernels: axpy, ")
        self.fails("axpi", 2, "did you mean 'axpy'?")
        self.fails("axpy a=1", 2, "nothing is given for 'x', 'y'")
        self.fails("grow limt=1", 2, "did you mean 'limit'?")
        self.fails("axpy a=1 a=2", 2, "'a' is given twice")
        self.fails("axpy a = 1", 2, "with no spaces")
        self.fails("axpy a=1,2 x=1 y=1", 1, "'a' is one float, but this has 2")
        self.fails("axpy r=1", 2, "'r' is an output")
        self.fails("axpy -shape=3y4", 2, "-shape takes")
        self.fails("axpy -frobnicate", 2, "unknown option")
        self.fails("twice x=new.npy", 1, "write -o x=new.npy")
        self.fails("split x=1 -o r.npy", 2, "-o takes NAME=FILE")


if __name__ == "__main__":
    main()
