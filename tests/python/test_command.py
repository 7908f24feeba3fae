"""`python -m sampan`. tests/cli has the runner on WebAssembly."""

import os
import subprocess
import sys
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import sampan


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

    @unittest.skipIf(sampan.is_compiled_with_cuda(), "this build may have a GPU")
    def test_a_build_without_cuda_refuses_the_gpu(self):
        done = run("print(1)", "--device", "gpu")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("-DSAMPAN_CUDA=ON", done.stderr)

    def test_an_uncaught_error_exits_1_with_the_users_frames_alone(self):
        done = run("import paddle\npaddle.ones([2, 3]) @ paddle.ones([4, 5])")
        self.assertEqual((done.returncode, done.stdout, done.stderr.count("File ")), (1, "", 1))
        self.assertIn("matmul: inner sizes must agree, got [2, 3] and [4, 5]", done.stderr)

    def test_the_environment_chooses_the_threads_and_the_instruction_set(self):
        def under(**variables):
            with mock.patch.dict(os.environ, variables):
                return run("import paddle; print(paddle.get_num_threads(), paddle.ones([2]).ndim)")

        self.assertEqual(under(SAMPAN_THREADS="3").stdout, "3 1\n")
        self.assertIn('from 1 to 256, got "3 cores"', under(SAMPAN_THREADS="3 cores").stderr)
        self.assertIn("on this processor SAMPAN_SIMD may be", under(SAMPAN_SIMD="mmx").stderr)

    def test_tensors_of_ever_new_sizes_do_not_pile_up(self):
        source = """import paddle, resource
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
paddle.ones([20_000_000])
before = peak()
for n in range(300):
    paddle.ones([1_000_000 + 1000 * n])
print(peak() / before)"""
        self.assertLess(float(run(source).stdout), 3)
