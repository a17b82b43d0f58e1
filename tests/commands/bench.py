"""`streamcc bench` counts work exactly, and writes files that parse. No time is judged."""

import json
import os
from xml.etree import ElementTree

from harness import main, write
from measuring import CommandTest

SOURCE = """
    kernel void axpy(float a, float x<>, inout float y<>) { y += a * x; }
    kernel void product(float A[][], float B[][], out float c<>) {
        for (int k = 0; k < extent(A).x; k++)
            c += A[instance().y][k] * B[k][instance().x];
    }
    kernel void pick(int from[], out int r<>) { r = from[2 * instance().x]; }
    pipeline void repeat(int steps, float x<>, inout float y<>) {
        for (int i = 0; i < steps; i++)
            axpy(0.5, x, y);
    }
    kernel void before(float from[], out float r<>) { r = from[instance().x - 1]; }"""
QUICK = "-target=scalar -time=0.001"
SVG = "{http://www.w3.org/2000/svg}"


class Bench(CommandTest):
    def test_counts_and_files(self) -> None:
        name = os.fsdecode(b'<b>&"\\\xff\x01.sk')
        write(name, SOURCE)
        options = f"axpy product pick repeat steps=3 A=random@8x5 -shape=8x16 -json -plot {QUICK}"
        found = json.loads(self.streamcc("bench", name, *options.split())[0])
        self.assertEqual(found["file"], '<b>&"\\\ufffd\x01.sk')
        self.assertEqual(
            [(row["kernel"], row["flop"], row["bytes"]) for row in found["results"]],
            [
                ("axpy", 2 * 128, 12 * 128),
                ("product", 2 * 5 * 128, 4 * (40 + 80 + 128)),
                ("pick", 0, 4 * (32 + 128)),
                ("repeat", 3 * 2 * 128, 12 * 128),
            ],
        )
        for row in found["results"]:
            unit = "gb_per_s" if row["bound"] == "memory" else "gflop_per_s"
            self.assertAlmostEqual(row["gb_per_s"] * row["seconds"] * 1e9 / row["bytes"], 1, 4)
            self.assertAlmostEqual(row[unit] / row[f"ceiling_{unit}"] / row["share"], 1, 4)

        picture = ElementTree.parse("roofline.svg").getroot()
        texts = [node.text for node in picture.iter(f"{SVG}text")]
        self.assertIn('Roofline of <b>&"\\\ufffd .sk', texts)
        self.assertLessEqual({"axpy", "product", "repeat"}, set(texts))
        self.assertTrue(any(str(text).startswith("pick is not shown") for text in texts))
        points = list(picture.iter(f"{SVG}circle"))
        self.assertEqual(len(points), 3)
        for point in points:
            self.assertTrue(0 < float(point.attrib["cx"]) < float(picture.attrib["width"]))
            self.assertTrue(0 < float(point.attrib["cy"]) < float(picture.attrib["height"]))

    def test_a_kernel_that_fails_leaves_the_others_timed(self) -> None:
        write("k.sk", SOURCE)
        output, errors = self.streamcc(f"bench k.sk before axpy -shape=64 {QUICK}", status=1)
        self.assertIn("'before' fails: on line 12, index -1 is outside 'from'", errors)
        self.assertRegex(output, r"axpy a=.*\n.*\n +target +time +spread +GB/s +GFLOP/s +share")
        self.assertRegex(output, r"scalar +[\d.]+ \w+ +[\d.]+% +[\d.]+ +[\d.]+ +\d+% of ")

    def test_wrong_usage(self) -> None:
        write("k.sk", SOURCE)
        self.assertIn("  streamcc bench blur.sk", self.streamcc("bench --help")[0])
        for time in ("0", "-1", "nan", "soon"):
            self.assertIn("-time takes", self.streamcc(f"bench k.sk -time={time}", status=2)[1])
        errors = self.streamcc(f"bench k.sk axpy -shape=1e15 {QUICK}", status=1)[1]
        self.assertIn("give smaller shapes", errors)


if __name__ == "__main__":
    main()
