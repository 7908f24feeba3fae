"""`python -m sampan`. tests/cli has the runner on WebAssembly."""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import sampan


def run(source, *options, name="program.py"):
    with TemporaryDirectory() as folder:
        program = Path(folder, name)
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

    def test_the_ending_decides_in_any_case_and_an_unknown_one_exits_2(self):
        notebook = json.dumps({"cells": [{"cell_type": "code", "source": "print(1)"}]})
        self.assertEqual(run(notebook, name="N.IPYNB").stdout, "1\n")
        self.assertEqual(run("print(1)", name="N.Py").stdout, "1\n")
        for name in ("n.json", "n.ipynb.txt", "n"):
            done = run(notebook, name=name)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn("must end in .py or .ipynb", done.stderr)

    def test_children_and_their_children_get_sampan_in_the_same_dialect(self):
        source = """import multiprocessing, paddle, torch
from concurrent.futures import ProcessPoolExecutor
AT_IMPORT = paddle.ones([2]).sum().shape
def describe():
    return paddle.__name__, torch.__name__, AT_IMPORT, paddle.ones([2**20]).sum().tolist()
def in_child(method, job, *args):
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        return pool.submit(job, *args).result()
if __name__ == "__main__":
    multiprocessing.set_forkserver_preload(["__main__", "paddle"])
    print(describe())
    for method in ("fork", "spawn", "forkserver"):
        print(in_child(method, describe))
    print(in_child("spawn", in_child, "spawn", describe))"""
        done = run(source, "--paddle", "2")
        self.assertEqual(done.stdout, "('sampan', 'sampan.torch', [1], [1048576.0])\n" * 5)

    def test_the_child_of_a_notebook_does_not_run_it_again(self):
        source = """import multiprocessing, paddle
with multiprocessing.get_context("spawn").Pool(1) as pool:
    print(pool.apply_async(eval, ["__import__('paddle').__version__"]).get(120))"""
        notebook = json.dumps({"cells": [{"cell_type": "code", "source": source}]})
        self.assertEqual(run(notebook, "--paddle", "2", name="n.ipynb").stdout, "2.3.2\n")

    def test_a_daemon_thread_that_trains_hinders_neither_a_fork_nor_the_exit(self):
        source = """import os, paddle, threading
started = threading.Semaphore(0)
def train(w):
    w.register_hook(lambda grad: sum(range(1000)) and None)
    while True:
        (w @ w + paddle.randn(w.shape)).sum().backward()
        started.release()
weights = [paddle.ones([size, size], requires_grad=True) for size in (2, 2, 400, 400)]
for w in weights:
    threading.Thread(target=train, args=[w], daemon=True).start()
for _ in range(20):
    started.acquire()
if os.fork() == 0:
    os._exit(int(paddle.rand([1]) + weights[-1].detach().zero_().sum()) + 7)
print(os.waitstatus_to_exitcode(os.wait()[1]))"""
        for _ in range(3):
            with mock.patch.dict(os.environ, PYTHONWARNINGS="ignore::DeprecationWarning"):
                done = run(source)
            self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "7\n", ""))
