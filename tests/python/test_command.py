"""`python -m sampan`. tests/cli has the runner on WebAssembly."""

import subprocess
import sys
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory


def run(source, *options):
    with TemporaryDirectory() as folder:
        program = Path(folder, "program.py")
        program.write_text(source)
        command = [sys.executable, "-m", "sampan", *options, program, "--its-own"]
        return subprocess.run(command, capture_output=True, text=True, check=False)


@unittest.skipIf(sys.platform == "emscripten", "there are no subprocesses")
class Command(unittest.TestCase):
    def test_the_dialect_and_the_programs_arguments(self):
        source = "import paddle, sys; print(paddle.ones([2]).sum().shape, sys.argv[1:])"
        self.assertEqual(run(source).stdout, "paddle.Size([]) ['--its-own']\n")
        self.assertEqual(run(source, "--paddle", "2").stdout, "[1] ['--its-own']\n")

    def test_an_uncaught_error_exits_1_with_the_users_frames_alone(self):
        done = run("import paddle\npaddle.ones([2, 3]) @ paddle.ones([4, 5])")
        self.assertEqual((done.returncode, done.stdout, done.stderr.count("File ")), (1, "", 1))
        self.assertIn("matmul: inner sizes must agree, got [2, 3] and [4, 5]", done.stderr)
