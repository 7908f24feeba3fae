"""Builds the CUDA back end, and checks it on this machine's GPU. The step `webgpu` checks that one.

Building needs nvcc, CMake and a C++20 compiler, and the benchmark needs PyTorch. For a machine with
no network, first run the step `stage` on one that has, and bring the folder .staged along with the
checkout. To build there too, run `pack`, bring the file that it writes, and name it in --binaries.
"""

import argparse
import gzip
import os
import shutil
import signal
import subprocess
import sys
import tarfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Timer
from time import monotonic
from typing import TextIO

ROOT = Path(__file__).resolve().parents[1]
STAGED, BUILD = ROOT / ".staged", ROOT / "build/gpu"
DATA, RECORDS = ROOT / "python/sampan/data", ROOT / "tests/ops/recorded"
PIP = (sys.executable, "-m", "pip", "install", "--disable-pip-version-check", "--upgrade")
#: What the checks need of a build.
SITE, TESTS = "site", "tests/cuda/sampan_gpu_tests"
HOUSING, DIGITS = "native/examples/housing", "native/examples/digits"
#: The tests that go through the op records.
ON_RECORDS = "GpuOps.*:BadArguments.EachInTurn*"
SECONDS_PER_SHARD = 180
#: A process spends seconds on starting CUDA, so several run at once.
PROCESSES = 8


class Failure(Exception):
    pass


@dataclass
class Step:
    """Runs commands within one time limit, and writes what they print to a log as it comes."""

    built: Path
    log: TextIO
    deadline: float
    #: It starts each line.
    prefix: str = ""

    def say(self, line: str) -> None:
        for stream in (sys.stdout, self.log):
            print(self.prefix + line, end="", file=stream, flush=True)

    def run(self, *command: object, seconds: float = float("inf"), **variables: object) -> str:
        words = list(map(str, command))
        name, seconds = Path(words[0]).name, min(seconds, self.deadline - monotonic())
        if seconds <= 0:
            raise Failure("no time is left")
        variables = {"PYTHONUNBUFFERED": 1, "LD_LIBRARY_PATH": library_path(), **variables}
        try:
            process = subprocess.Popen(
                words,
                cwd=ROOT,
                env=os.environ | {key: str(value) for key, value in variables.items()},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
                start_new_session=True,
            )
        except OSError as error:
            raise Failure(f"cannot run {name}: {error.strerror}") from None
        start, lines = monotonic(), []
        limit = Timer(seconds, os.killpg, (process.pid, signal.SIGKILL))
        limit.start()
        try:
            for line in process.stdout or ():
                self.say(line)
                lines.append(line)
            process.wait()
        finally:
            limit.cancel()
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
        if process.returncode != 0:
            is_late = monotonic() - start >= seconds
            why = f"after {seconds:.0f} s" if is_late else f"with status {process.returncode}"
            raise Failure(f"{name} {'was stopped' if is_late else 'failed'} {why}")
        return "".join(lines)

    def python(self, *arguments: object) -> str:
        return self.run(sys.executable, *arguments, PYTHONPATH=self.built / SITE)

    def tests(self, *arguments: object, **variables: object) -> str:
        program = (self.built / TESTS, *arguments)
        return self.run(
            *program, seconds=SECONDS_PER_SHARD, SAMPAN_RECORDS_DIR=RECORDS, **variables
        )

    def each(self, parts: dict[str, Callable[["Step"], object]]) -> None:
        """Runs the parts side by side, and goes on after one that fails."""

        def failed(name: str) -> str | None:
            step = replace(self, prefix=f"{name}: ")
            try:
                parts[name](step)
            except Failure as failure:
                step.say(f"{failure}\n")
                return name
            return None

        with ThreadPoolExecutor(PROCESSES) as pool:
            if names := list(filter(None, pool.map(failed, parts))):
                raise Failure(", ".join(names))


def library_path() -> str:
    """Binaries from another machine find NVIDIA's libraries in its pip packages too."""
    packaged = (str(lib) for folder in sys.path for lib in Path(folder).glob("nvidia/*/lib"))
    return os.pathsep.join(filter(None, [os.environ.get("LD_LIBRARY_PATH"), *packaged]))


def stage(step: Step) -> None:
    """Fetches what the build needs beside compilers and libraries. All of it is source."""
    shutil.rmtree(STAGED, ignore_errors=True)
    for script in ("headers", "protozero", "cudnn_frontend"):
        python = f"-DPython_EXECUTABLE={sys.executable}"
        step.run("cmake", python, "-P", f"cmake/{script}.cmake", SAMPAN_CACHE=STAGED)
    tools = ("nanobind>=2.15,<3", "scikit-build-core>=1.2")
    step.run(*PIP, "--quiet", "--no-compile", f"--target={STAGED / 'python'}", *tools)
    if (debian := Path("/usr/src/googletest")).is_dir():
        shutil.copytree(debian, STAGED / "googletest")
    else:
        source = "https://github.com/google/googletest.git"
        step.run("git", "clone", "--depth=1", "--branch=v1.17.0", source, STAGED / "googletest")
        shutil.rmtree(STAGED / "googletest/.git")


def build(step: Step) -> None:
    if not (STAGED / "googletest").is_dir():
        stage(step)
    options = {
        "CUDA": "ON",
        "DISPATCH": "OFF",
        "TESTS": "ON",
        "GTEST_SOURCE": STAGED / "googletest",
    }
    settings = [f"cmake.define.SAMPAN_{name}={value}" for name, value in options.items()]
    step.run(
        *(*PIP, ".", "--verbose", "--no-index", "--no-deps", "--no-build-isolation"),
        f"--target={step.built / SITE}",
        *(f"--config-settings={setting}" for setting in (f"build-dir={step.built}", *settings)),
        PYTHONPATH=STAGED / "python",
        SAMPAN_CACHE=STAGED,
    )
    step.run("cmake", "--build", step.built, "--parallel", "--target", "sampan_examples")


def pack(step: Step) -> None:
    path = step.built / "binaries.tar.xz"
    with tarfile.open(path, "w:xz") as archive:
        for name in (SITE, TESTS, HOUSING, DIGITS):
            if not (step.built / name).exists():
                raise Failure(f"{name} has not been built")
            archive.add(step.built / name, name)
    step.say(f"Wrote {path}\n")


def require_gpu(step: Step) -> None:
    """Without a GPU the tests would pass, by checking only the error that says so."""
    step.python("-c", "import sampan; sampan.set_device('gpu')")


def kernels(step: Step) -> None:
    require_gpu(step)
    count = 16

    def run(shard: int, step: Step) -> None:
        # The program chooses its own tests. Those that read records get one family here.
        step.tests(SAMPAN_RECORDS="unary", GTEST_TOTAL_SHARDS=count, GTEST_SHARD_INDEX=shard)

    step.each({f"shard {shard}": partial(run, shard) for shard in range(count)})


def records(step: Step) -> None:
    """A process for each family, since an illegal access ends the use of a GPU in its process."""
    require_gpu(step)

    def run(family: str, step: Step) -> None:
        step.tests(f"--gtest_filter={ON_RECORDS}", SAMPAN_RECORDS=family)

    def derived(suite: str, step: Step) -> None:
        step.tests(f"--gtest_filter={suite}.*")

    families = sorted(file.stem for file in RECORDS.glob("*.jsonl"))
    parts = {suite: partial(derived, suite) for suite in ("Half", "LargeInputs")}
    step.each(parts | {family: partial(run, family) for family in families})


def sanitizer(step: Step) -> None:
    require_gpu(step)
    # A full GPU is an error that one test asks for.
    options = ("--error-exitcode=1", "--report-api-errors=no", "--track-stream-ordered-races=all")
    tests = "GpuKernels.*:GpuPrecision.*:GpuLinalg.*:GpuRandom.*:GpuPlaces.*"
    tests += ":GpuFaults.TheNext*:Kernels.Pool*"
    program = (step.built / TESTS, "--gtest_brief", f"--gtest_filter={tests}")
    step.run(
        "compute-sanitizer", *options, *program, SAMPAN_RECORDS_DIR=RECORDS, SAMPAN_NO_GPU_CACHE=1
    )


def training(step: Step) -> None:
    def figures(step: Step, example: str, *arguments: object) -> list[float]:
        first, again = (step.run(step.built / example, *arguments, "gpu") for _ in range(2))
        if first != again:
            raise Failure("two runs from one seed differ")
        return [float(line.split()[-1]) for line in first.splitlines()]

    def housing(step: Step) -> None:
        variance, *_, loss = figures(step, HOUSING, DATA)
        if not loss < variance / 4:
            raise Failure(f"the loss ends at {loss}, for a variance of {variance}")

    def digits(step: Step) -> None:
        for packed in DATA.glob("train-*.gz"):
            (step.built / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
        accuracy = figures(step, DIGITS, step.built, step.built / "digits.safetensors")[-1]
        if not accuracy > 0.9:
            raise Failure(f"the accuracy ends at {accuracy}")

    def amp(step: Step) -> None:
        step.python("-m", "sampan", "--device", "gpu", "tests/python/main.py", "test_amp")

    step.each({part.__name__: part for part in (housing, digits, amp)})


def benchmark(step: Step) -> None:
    require_gpu(step)
    step.python("bench/python/gpu.py")


def webgpu(step: Step) -> None:
    """Needs no CUDA, and nothing of the step `build`."""
    if not (ROOT / "build/wasm/tests/webgpu/test-webgpu.cjs").exists():
        step.run("npm", "test", "--", "webgpu")
    if not (ROOT / "bench/node_modules").is_dir():
        step.run("npm", "ci", "--prefix=bench", "--ignore-scripts")
    step.run("node", "--test", "--test-reporter=spec", "tests/webgpu/core.test.js")
    step.run("node", "bench/webgpu/dawn.js")


#: Each with its time limit in seconds.
STEPS: dict[Callable[[Step], None], int] = {
    stage: 600,
    build: 3600,
    pack: 600,
    kernels: 480,
    records: 480,
    sanitizer: 300,
    training: 180,
    benchmark: 480,
    webgpu: 1800,
}
CHECKS = (kernels, records, sanitizer, training, benchmark)


def main() -> int:
    steps = {step.__name__: step for step in STEPS}
    names = ", ".join(steps)
    parser = argparse.ArgumentParser(prog="gpu-check", description=__doc__)
    add = parser.add_argument
    add(
        "steps", nargs="*", metavar="STEP", help=f"{names}; by default build and the checks of CUDA"
    )
    add("--binaries", type=Path, metavar="FILE", help="what `pack` wrote, in place of a build")
    add("--tree", type=Path, default=BUILD, metavar="DIR", help="where the build lies")
    add("--logs", type=Path, metavar="DIR", help="by default the folder logs in the tree")
    add("--seconds", type=float, help="one time limit for each step, in place of its own")
    options = parser.parse_args()
    for name in set(options.steps) - steps.keys():
        parser.error(f'there is no step "{name}"; choose from {names}')
    built = options.tree.resolve()
    logs = options.logs or built / "logs"
    logs.mkdir(parents=True, exist_ok=True)
    if options.binaries:
        built.mkdir(parents=True, exist_ok=True)
        if subprocess.run(["tar", "-xf", options.binaries, "-C", built]).returncode != 0:
            parser.error(f"cannot unpack {options.binaries}")
    default = CHECKS if options.binaries else (build, *CHECKS)

    failures, summary = 0, []
    for function in [steps[name] for name in options.steps] or default:
        name, start, verdict = function.__name__, monotonic(), "ok"
        print(f"==> {name}", flush=True)
        with open(logs / f"{name}.log", "w", encoding="utf-8") as log:
            try:
                function(Step(built, log, start + (options.seconds or STEPS[function])))
            except Failure as failure:
                failures, verdict = failures + 1, f"FAILED: {failure}"
        summary.append(f"{name:10}{monotonic() - start:5.0f} s  {verdict}\n")
        (logs / "summary.log").write_text("".join(summary), encoding="utf-8")
    print("\n", *summary, sep="", end="")
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main())
