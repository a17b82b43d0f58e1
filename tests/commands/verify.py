"""`streamcc verify` finds seeded faults, passes over rounding, and says what it could not test."""

import re

from harness import main, write
from measuring import SIMD, CommandTest

SCALE = "kernel void k(float a, float x<>, out float r<>) { r = a * x + 1; %s }"


class Verify(CommandTest):
    def verify(self, source: str, options: str, status: int = 0) -> str:
        write("k.sk", source)
        return self.streamcc(f"verify k.sk {options}", status=status)[0]

    def against(self, source: str, reference: str, options: str = "") -> str:
        write("right.sk", reference)
        return self.verify(source, f"-against=right.sk -target=scalar {options}", status=1)

    def test_finds_a_fault_that_only_an_awkward_shape_has(self) -> None:
        fault = "if (extent(r).x % 16 == 1 && instance().x == 16) r *= 1.001;"
        output = self.against(SCALE % fault, SCALE % "")
        self.assertRegex(output, r"DIFFERS: r\[16\] is \S+, not \S+\n +1 of 17 results are wrong")
        self.assertIn("1 DIFFERS", output)
        arguments = re.findall(r"with (.*)", output)[0]
        again = self.against(SCALE % fault, SCALE % "", arguments)
        self.assertEqual(again.splitlines()[1:], output.splitlines()[1:])

    def test_gives_the_first_position_and_the_largest_error(self) -> None:
        fault = "if (instance().y == 1) r += instance().x;"
        output = self.against(SCALE % fault, SCALE % "", "a=2 x=ramp@2x4")
        self.assertIn("k: 1 call\n", output)
        self.assertIn("r[1][1] is 12, not 11", output)
        self.assertIn("3 of 8 results are wrong; largest error 3, at r[1][3]", output)

    def test_strict_allows_not_one_bit(self) -> None:
        fault = "r = asfloat(asint(r) ^ 1);"
        self.assertIn("DIFFERS", self.against(SCALE % fault, SCALE % "", "-strict -shape=9"))
        self.assertIn("ok", self.verify(SCALE % fault, "-against=right.sk -target=scalar x=random@9"))

    def test_finds_a_term_missing_from_a_sum_and_a_call_that_should_fail(self) -> None:
        total = "reduce void k(float x<>, reduce float r) { %s r += x; }"
        output = self.against(total % "if (instance().x != 1000)", total % "", "-shape=2000")
        self.assertIn("DIFFERS: r is", output)
        output = self.against(total % "", total % "assert(x < 0.5);", "-shape=99")
        self.assertIn("the call should fail: on line 1", output)

    def test_passes_over_what_rounding_decides(self) -> None:
        source = """
            kernel void k(float x<>, float terms[], out float cancelled<>, out int side<>,
                          out float chaos<>, out float sum<>, inout int winners[]) {
                float y = x + 1;
                cancelled = x * x - (y - 1) * x;
                side = x * 3 - x * 2 > x;
                chaos = x;
                for (int i = 0; i < 60; i++) chaos = 3.9 * chaos - 3.9 * chaos * chaos;
                for (int i = 0; i < extent(terms).x; i++) sum += i % 2 ? -terms[i] : terms[i] + x;
                winners[instance().x % 7] = instance().x;
            }"""
        write("k.sk", source)
        output = self.verify(source, f"x=random:0.1:0.9@70 terms=random@300 -target={self.best_level()}")
        self.assertIn("1 of 1 kernel agrees", output)
        self.assertNotIn("NOT TESTED", output)

    def test_makes_up_indices_and_offsets_that_are_in_range(self) -> None:
        source = """
            kernel void product(float v[], int columns[], int start[], float x[], out float y<>) {
                for (int k = start[instance().x]; k < start[instance().x + 1]; k++)
                    y += v[k] * x[columns[k]];
            }
            kernel void twice(float x<>, vout float r<>) { r = x; push(r); push(r); }
            reduce void add(float x<>, reduce float r) { r += x; }
            pipeline void both(float v[], int columns[], int start[], float x<>, out float r) {
                float y<shape(x)>;
                product(v, columns, start, x, y);
                add(y, r);
            }"""
        output = self.verify(source, "twice both -shape=40 -target=scalar")
        self.assertRegex(output, r"^twice: \d calls\n.*ok.*\nboth: \d calls\n.*ok.*\n2 of 2 .*ee\n$")

    def test_says_what_it_could_not_test(self) -> None:
        source = """
            kernel void before(float a[], out float r<>) { r = a[instance().x - 1]; }
            kernel void nothing(float x<>, out float r<>) { r = sqrt(-1 - x * x); }
            kernel void rare(float x<>, out float r<>) {
                r = x;
                if (x == 12345)
                    r = 2 * x;
                printf("loud");
            }"""
        output = self.verify(source, "-shape=5 -target=scalar")
        self.assertIn("NOT TESTED: on line 2, index -1 is outside 'a'", output)
        self.assertIn("NOT TESTED: every result is 0, not finite, or unchanged", output)
        self.assertIn("no call reached some code on line 7", output)
        self.assertNotIn("loud", output)
        self.assertIn("1 of 3 kernels agree (1 tested only in part); 2 NOT TESTED", output)

    def test_wrong_usage(self) -> None:
        write("k.sk", SCALE % "")
        self.assertIn("  streamcc verify blur.sk", self.streamcc("verify --help")[0])
        for options, message in (
            ("b=1", "no parameter 'b'"),
            ("r=out.npy", "only 'streamcc run' saves"),
            ("x=ramp@3 r=@4", "does not suit"),
            ("other", "no kernel 'other'"),
        ):
            self.assertIn(message, self.streamcc(f"verify k.sk -target={SIMD} {options}", status=2)[1])
        self.assertIn("cannot run here", self.streamcc("verify k.sk -target=spu", status=1)[1])


if __name__ == "__main__":
    main()
