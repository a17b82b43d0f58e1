"""Compiles take what holds of a tuning file, and report and ignore the rest. None needs the JIT."""

import re
import unittest
from pathlib import Path

from harness import write
from measuring import CommandTest

VERSION_1 = Path(__file__).resolve().with_name("version1")
SOURCE = (VERSION_1 / "blur.sk").read_text()
TUNING = (VERSION_1 / "blur.sk.tune").read_text()


class TuningFile(CommandTest):
    def compile(self, source: str, tuning: bytes, options: str = "") -> tuple[str, str]:
        write("blur.sk", source)
        write("blur.sk.tune", tuning)
        errors = self.streamcc(f"blur.sk -target=sse {options}")[1]
        return Path("blur.sk.c").read_text(), errors

    def tiles(self, source: str, options: str = "") -> tuple[list[str], str]:
        """The first tile of each kernel."""
        code, errors = self.compile(source, TUNING.encode(), options)
        names = ("blur", "scale", "scale_scale")
        return [re.findall(rf"\b{name}_sse_(\d+x\d+)", code)[0] for name in names], errors

    def test_version_1_still_holds(self) -> None:
        usual = self.tiles(SOURCE, "-untuned")[0]
        self.assertEqual(self.tiles(SOURCE), (["4x12", usual[1], "8x1"], ""))
        self.assertEqual(self.tiles(SOURCE, "-strict"), (["8x3", *usual[1:]], ""))
        self.assertEqual(self.tiles(SOURCE, "-fast"), (usual, ""))
        self.streamcc("blur.sk -target=cuda")
        tuned = Path("blur.sk.cu").read_text()
        self.streamcc("blur.sk -target=cuda -untuned")
        self.assertNotEqual(tuned, Path("blur.sk.cu").read_text())

    def test_editors_may_save_it_as_they_like(self) -> None:
        clean = self.compile(SOURCE, TUNING.encode())
        for saved in (
            b"\xef\xbb\xbf" + TUNING.replace("\n", "\r\n").encode(),
            ("\n" + TUNING.replace(" ", " \t").replace("\n", " \n\n")).rstrip().encode(),
        ):
            self.assertEqual(self.compile(SOURCE, saved), clean)

    def test_only_what_a_kernel_uses_makes_it_stale(self) -> None:
        usual = self.tiles(SOURCE, "-untuned")[0]
        tuned = self.tiles(SOURCE)
        harmless = "// more\nkernel void other(out int r<>) { r = 1; }\n" + SOURCE.replace(" = ", "=")
        self.assertEqual(self.tiles(harmless), tuned)
        for changed in (SOURCE.replace("1.0 / 3", "0.33"), SOURCE.replace("a + b", "b + a")):
            tiles, errors = self.tiles(changed)
            self.assertEqual(tiles, [usual[0], *tuned[0][1:]])
            self.assertRegex(errors, r"^blur.sk.tune:3: warning: .* 'blur' for sse is stale.*\n$")
        tiles, errors = self.tiles(SOURCE, "-D third=one_third")
        self.assertEqual((tiles[0], errors.count("stale")), (usual[0], 1))
        tiles, errors = self.tiles(SOURCE.replace("k * x", "k + x"))
        self.assertEqual((tiles, errors.count("stale")), ([tuned[0][0], *usual[1:]], 2))

    def test_nothing_of_a_damaged_file_is_used(self) -> None:
        usual = self.compile(SOURCE, b"", "-untuned")[0]
        for damaged, message in (
            (TUNING[: TUNING.index("2  #")], ":3: warning: the file is cut short"),
            (TUNING.replace("vectors=2\n", "vectors=3\n"), ":7: warning: 'vectors' cannot be '3'"),
            (TUNING.replace("rows=3", "rows=4294967299"), "'rows' cannot be"),
            (TUNING.replace("rows=3", "rows=3 rows=3"), "'rows' is given twice"),
            (TUNING.replace("rows=3", "rose=3"), "there is no choice 'rose'"),
            (TUNING.replace("rows=3", "rows"), "expected NAME=VALUE"),
            (TUNING.replace("cuda", "kuda"), "expected a target"),
            (TUNING.replace("strict", "loose"), "expected default, strict or fast"),
            (TUNING.replace("f7815a", "f"), "expected a hash"),
            (TUNING + TUNING, "text follows the line 'end'"),
            (TUNING.replace("tuning 1", "tuning 2"), "version 2 needs a newer streamcc"),
            ("<<<<<<< HEAD\n" + TUNING, "expected 'streamcc-tuning'"),
            ("", "cut short"),
            ("\0" * 9, "cannot read"),
        ):
            code, errors = self.compile(SOURCE, damaged.encode())
            self.assertIn(message, errors)
            self.assertTrue(errors.endswith("; this tuning file is ignored\n"), errors)
            self.assertEqual(code, usual)

    def test_the_make_rule_names_it_while_it_exists(self) -> None:
        self.compile(SOURCE, b"damaged", "-MD")
        self.assertRegex(Path("blur.sk.d").read_text(), r"  blur.sk.tune\nblur.sk.tune:\n")
        Path("blur.sk.tune").unlink()
        self.streamcc("blur.sk -target=sse -MD")
        self.assertNotIn("tune", Path("blur.sk.d").read_text())


if __name__ == "__main__":
    unittest.main()
