"""What `streamcc tune` saves and keeps. Which schedule wins is not judged."""

import os
import signal
import subprocess
from pathlib import Path

from harness import STREAMCC, main, write
from measuring import SIMD, CommandTest

SOURCE = """
    kernel void scale(float k, float x<>, out float r<>) { r = k * x; }
    kernel void shift(int x<>, out int r<>) { r = x + STEP; }"""
QUICK = f"-target={SIMD} -shape=64 -time=0.001"


def saved() -> list[list[str]]:
    lines = Path("k.sk.tune").read_text().splitlines()
    return [line.split("#")[0].split() for line in lines[1:-1] if not line.startswith("#")]


class Tune(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        write("k.sk", SOURCE)

    def test_each_kernel_and_set_of_macros_keeps_its_line(self) -> None:
        os.utime("k.sk", (0, 0))
        self.assertIn("Saved in k.sk.tune", self.streamcc(f"tune k.sk -DSTEP=1 {QUICK}")[0])
        self.assertGreater(os.stat("k.sk").st_mtime, 0, "builds would not notice the new file")
        self.assertEqual([line[:3] for line in saved()], [[k, SIMD, "default"] for k in ("scale", "shift")])
        self.assertIn("stale", self.streamcc(f"tune k.sk shift -DSTEP=2 {QUICK}")[1])
        self.assertEqual([line[0] for line in saved()], ["scale", "shift", "shift"])
        for step in 1, 2:
            self.assertEqual(self.streamcc(f"k.sk -DSTEP={step} -target={SIMD}"), ("", ""))

        write("k.sk", SOURCE.replace("k * x", "k - x"))
        self.streamcc(f"tune k.sk scale -DSTEP=1 {QUICK}")
        self.assertEqual([line[0] for line in saved()], ["shift", "shift", "scale"])
        self.assertEqual(self.streamcc(f"k.sk -DSTEP=1 -target={SIMD}"), ("", ""))

    def test_a_damaged_file_is_set_aside_and_a_newer_one_left(self) -> None:
        line = f"tune k.sk scale -DSTEP=1 {QUICK}"
        write("k.sk.tune", "streamcc-tuning 2\n")
        self.assertIn("left as it is", self.streamcc(line, status=1)[1])
        self.assertEqual(Path("k.sk.tune").read_text(), "streamcc-tuning 2\n")
        write("k.sk.tune", "notes")
        self.streamcc(line)
        self.assertEqual((Path("k.sk.tune.damaged").read_text(), len(saved())), ("notes", 1))

    def test_ctrl_c_saves(self) -> None:
        names = [f"k{i}" for i in range(200)]
        write("k.sk", "".join(f"kernel void {k}(int x<>, out int r<>) {{ r = x; }}" for k in names))
        command = [STREAMCC, "tune", "k.sk", f"-target={SIMD}", "-shape=64", "-time=1e6"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as search:
            assert search.stdout
            output = search.stdout.readline()
            search.send_signal(signal.SIGINT)
            output += search.stdout.read()
        self.assertEqual(search.returncode, 130, output)
        self.assertIn("7 other schedules tried\n", output)
        self.assertEqual([line[0] for line in saved()], names[: output.count(f" on {SIMD}: ")])
        self.assertEqual(sorted(os.listdir()), ["k.sk", "k.sk.tune"])

    def test_help(self) -> None:
        self.assertIn("  streamcc tune blur.sk", self.streamcc("tune --help")[0])


if __name__ == "__main__":
    main()
