"""Builds the CUDA back end, and checks it on this machine's GPU.

It needs nvcc, CMake, a C++20 compiler and PyTorch. For a machine with no network, first run
`scripts/gpu-check stage` on one that has, and bring the folder .staged along with the checkout.
"""

import argparse
import gzip
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from time import monotonic

ROOT = Path(__file__).resolve().parents[1]
STAGED, BUILD = ROOT / ".staged", ROOT / "build/gpu"
TESTS = BUILD / "tests/cuda/sampan_gpu_tests"
DATA = ROOT / "python/sampan/data"
PIP = (sys.executable, "-m", "pip", "install", "--disable-pip-version-check", "--upgrade")


class Failure(Exception):
    pass


def run(*command: object, captures: bool = False, **variables: object) -> str:
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    words = list(map(str, command))
    try:
        stdout = subprocess.PIPE if captures else None
        done = subprocess.run(words, cwd=ROOT, env=environment, stdout=stdout, text=True)
    except OSError as error:
        raise Failure(f"cannot run {words[0]}: {error.strerror}") from None
    if done.returncode != 0:
        raise Failure(f"{Path(words[0]).name} failed with status {done.returncode}")
    return done.stdout


def stage() -> None:
    """Fetches what the build needs beside compilers and libraries. All of it is source."""
    shutil.rmtree(STAGED, ignore_errors=True)
    run("cmake", "-P", "cmake/headers.cmake", SAMPAN_CACHE=STAGED)
    tools = ("nanobind>=2.15,<3", "scikit-build-core>=1.2")
    run(*PIP, "--quiet", "--no-compile", f"--target={STAGED / 'python'}", *tools)
    if (debian := Path("/usr/src/googletest")).is_dir():
        shutil.copytree(debian, STAGED / "googletest")
    else:
        repository = "https://github.com/google/googletest.git"
        run("git", "clone", "--depth=1", "--branch=v1.17.0", repository, STAGED / "googletest")
        shutil.rmtree(STAGED / "googletest/.git")


def build() -> None:
    if not (STAGED / "googletest").is_dir():
        stage()
    options = {
        "CUDA": "ON",
        "DISPATCH": "OFF",
        "TESTS": "ON",
        "GTEST_SOURCE": STAGED / "googletest",
    }
    settings = [f"cmake.define.SAMPAN_{name}={value}" for name, value in options.items()]
    run(
        *(*PIP, ".", "--verbose", "--no-index", "--no-deps", "--no-build-isolation"),
        f"--target={BUILD / 'site'}",
        *(f"--config-settings={setting}" for setting in (f"build-dir={BUILD}", *settings)),
        PYTHONPATH=STAGED / "python",
        SAMPAN_CACHE=STAGED,
    )
    run("cmake", "--build", BUILD, "--parallel", "--target", "sampan_examples")


def require_gpu() -> None:
    """Without a GPU the tests would pass, by checking only the error that says so."""
    run(sys.executable, "-m", "sampan", "--device", "gpu", os.devnull, PYTHONPATH=BUILD / "site")


def records() -> None:
    require_gpu()
    run(TESTS, "--gtest_brief")


def sanitizer() -> None:
    require_gpu()
    # A full GPU is an error that one test asks for.
    options = ("--error-exitcode=1", "--report-api-errors=no", "--track-stream-ordered-races=all")
    tests = "GpuKernels.*:GpuLinalg.*:GpuRandom.*:GpuPlaces.*:GpuFaults.TheNext*:Kernels.Pool*"
    run("compute-sanitizer", *options, TESTS, "--gtest_brief", f"--gtest_filter={tests}")


def training() -> None:
    def figures(example: str, *arguments: object) -> list[float]:
        printed = run(BUILD / "native/examples" / example, *arguments, "gpu", captures=True)
        print(printed, end="")
        return [float(line.split()[-1]) for line in printed.splitlines()]

    variance, *_, loss = figures("housing", DATA)
    if not loss < variance / 4:
        raise Failure(f"housing ends with a loss of {loss}, for a variance of {variance}")
    for packed in DATA.glob("train-*.gz"):
        (BUILD / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    if not (accuracy := figures("digits", BUILD, BUILD / "digits.safetensors")[-1]) > 0.9:
        raise Failure(f"digits ends with an accuracy of {accuracy}")


def benchmark() -> None:
    require_gpu()
    run(sys.executable, "bench/python/gpu.py", PYTHONPATH=BUILD / "site")


CHECKS = (build, records, sanitizer, training, benchmark)
STEPS: dict[str, Callable[[], None]] = {step.__name__: step for step in (stage, *CHECKS)}


def main() -> int:
    parser = argparse.ArgumentParser(prog="gpu-check", description=__doc__)
    names = ", ".join(STEPS)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"{names}; by default all checks")
    chosen = parser.parse_args().steps or [check.__name__ for check in CHECKS]
    for name in set(chosen) - STEPS.keys():
        parser.error(f'there is no step "{name}"; choose from {names}')

    failures, summary = 0, []
    for name in chosen:
        print(f"==> {name}", flush=True)
        start, verdict = monotonic(), "ok"
        try:
            STEPS[name]()
        except Failure as failure:
            failures, verdict = failures + 1, f"FAILED: {failure}"
        summary.append(f"{name:10}{monotonic() - start:5.0f} s  {verdict}")
        if failures and name in ("stage", "build"):
            break
    print("", *summary, sep="\n")
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main())
