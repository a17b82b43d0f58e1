"""Outputs are written all or not at all, and the commands' program is found where it lies."""

import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import KERNELS, STREAMCC, RunTest, main, write


def limit_files() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))


class Outputs(RunTest):
    def assert_untouched(self, *others: str) -> None:
        self.assertEqual(Path("old.npy").read_text(), "old")
        self.assertEqual(sorted(os.listdir()), sorted(["old.npy", *others]))

    def test_a_failed_write_leaves_every_output_as_it_was(self) -> None:
        write("old.npy", "old")
        arguments = (KERNELS, "split", "x=ramp@4k", "half=old.npy", "odd=new.mtx")
        os.symlink("/dev/full", "new.mtx")
        self.assertIn("No space left", self.call(*arguments, status=1)[1])
        os.unlink("new.mtx")
        self.assert_untouched()
        arguments = (KERNELS, "split", "x=ramp@8k", "half=old.npy", "odd=new.npy")
        self.assertIn("File too large", self.call(*arguments, status=1, preexec_fn=limit_files)[1])
        self.assert_untouched()

    def test_an_interrupt_leaves_nothing_half_written(self) -> None:
        write("old.npy", "old")
        os.mkfifo("stalls.npy")
        with subprocess.Popen(
            [STREAMCC, "run", KERNELS, "split", "x=ramp@8", "half=old.npy", "odd=stalls.npy"],
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            while process.poll() is None and not any(
                file.stat().st_size for file in Path().glob(".*")
            ):
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assert_untouched("stalls.npy")

    def test_bad_places_are_refused_before_the_run(self) -> None:
        os.mkdir("folder.npy")
        write("file", "")
        self.fails("total x=1 sum=folder.npy", 1, "Is a directory")
        self.fails("total x=1 sum=file/r.npy", 1, "Not a directory")
        self.fails("split x=1 half=r.npy odd=./r.npy", 1, "would both go to")

    def test_a_read_only_folder(self) -> None:
        os.mkdir("locked", 0o555)
        # The superuser may write anywhere but in such a file system.
        folder = "locked" if os.geteuid() else "/proc"
        self.fails(f"total x=1 sum={folder}/r.npy", 1, f"cannot write '{folder}/r.npy'")
        self.assertEqual(os.listdir("locked"), [])

    def test_replacing_an_input_through_a_link(self) -> None:
        self.prints("running x=ones@3 sums=made/x.npy", "sums: int 3, written to made/x.npy")
        os.chmod("made/x.npy", 0o600)
        os.symlink("made/x.npy", "link.npy")
        self.prints("running x=link.npy sums=link.npy", "sums: int 3, written to link.npy")
        before = Path("made/x.npy").read_bytes()
        self.prints("twice x=made/x.npy", "x: int 3 2 6 12")
        self.assertEqual(Path("made/x.npy").read_bytes(), before)
        self.assertEqual(os.stat("made/x.npy").st_mode & 0o777, 0o600)


class Handover(RunTest):
    def test_compiling_loads_no_library_of_the_commands(self) -> None:
        libraries = subprocess.run(
            ["ldd", STREAMCC], capture_output=True, text=True, check=True
        ).stdout
        self.assertNotRegex(libraries, "libpng|libcsv|libLLVM")

    def test_the_program_is_found_from_a_link_and_missed_with_a_message(self) -> None:
        os.symlink(STREAMCC, "linked")
        self.assertEqual(
            subprocess.run(["./linked", "run", "-help"], capture_output=True).returncode, 0
        )
        os.mkdir("bin")
        shutil.copy(STREAMCC, "bin")
        environment = {**os.environ, "LD_LIBRARY_PATH": str(Path(STREAMCC).parents[1] / "runtime")}
        done = subprocess.run(
            ["bin/streamcc", "run"], capture_output=True, text=True, env=environment
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("'run' was left out of this installation", done.stderr)


if __name__ == "__main__":
    main()
