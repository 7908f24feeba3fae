"""Times Sampan and PyTorch in turns, each in a process of its own, and compares their results."""

import math
import multiprocessing
import os
import signal
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path
from time import perf_counter, sleep
from typing import Any, NamedTuple, Protocol

import numpy as np
from library import Library

#: The most elements of a result that are compared.
SAMPLES = 5000
#: A run this long does not notice that it had to wake the threads and fill the caches.
LONG_SECONDS = 0.03


class Workload(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def tolerance(self) -> float:
        """Infinity compares shapes alone."""

    def prepare(self, lib: Library) -> tuple[Callable[[], object], list[Any]]:
        """A function that runs the workload once, and arrays to compare."""


Workloads = Callable[[], Sequence[Workload]]


class Result(NamedTuple):
    name: str
    sampan: float
    torch: float
    #: How the results differ, if they do.
    difference: str


def sample(array: Any) -> tuple[tuple[int, ...], Any]:
    """Random places, since a stride could meet one column only."""
    flat = array.ravel()
    if flat.size > SAMPLES:
        flat = flat[np.random.default_rng(0).integers(flat.size, size=SAMPLES)]
    return array.shape, flat


def difference(ours: list[Any], theirs: list[Any], tolerance: float) -> str:
    shapes = [[shape for shape, _ in results] for results in (ours, theirs)]
    if shapes[0] != shapes[1]:
        return f"shapes {shapes[0]} against {shapes[1]}"
    for (_, a), (_, b) in zip(ours, theirs, strict=True) if tolerance < math.inf else []:
        if b.dtype.kind in "biu":
            close = a == b
        else:
            close = abs(a - b) <= tolerance * (abs(b) + abs(b).astype(float).mean())
        if not close.all():
            return f"{a[~close][0]} against {b[~close][0]}"
    return ""


def milliseconds(run: Callable[[], object], seconds: float) -> float:
    start = perf_counter()
    run()
    if (first := perf_counter() - start) > LONG_SECONDS:
        return first * 1000
    start, runs = perf_counter(), 0
    while (spent := perf_counter() - start) < seconds:
        run()
        runs += 1
    return spent * 1000 / runs


def serve(module: str, workloads: Workloads, pipe: Connection) -> None:
    lib, all_workloads = Library(module), workloads()
    while True:
        request, argument = pipe.recv()
        if request == "prepare":
            run, arrays = all_workloads[argument].prepare(lib)
            pipe.send([sample(array) for array in arrays])
        else:
            pipe.send(milliseconds(run, argument))


@contextmanager
def entrant(module: str, workloads: Workloads) -> Iterator[Callable[[str, float], Any]]:
    context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe()
    process = context.Process(target=serve, args=(module, workloads, far_end))
    process.start()
    far_end.close()

    def ask(request: str, argument: float) -> Any:
        assert process.pid
        os.kill(process.pid, signal.SIGCONT)
        pipe.send((request, argument))
        reply = pipe.recv()
        # A process is stopped between its turns, since OpenMP's idle threads spin for long.
        os.kill(process.pid, signal.SIGSTOP)
        return reply

    try:
        yield ask
    finally:
        process.kill()


def warn_if_busy() -> None:
    """OpenMP's threads wait for each other by spinning, which is slow on a shared core."""
    if sys.platform != "linux":
        return

    def ticks() -> Any:
        return np.array(Path("/proc/stat").read_text().split()[1:9], float)

    before = ticks()
    sleep(0.3)
    spent = ticks() - before
    if spent[3:5].sum() < 0.8 * spent.sum():
        print("Warning: the machine is busy, so the ratios will flatter Sampan.", file=sys.stderr)


def measure(
    workloads: Workloads,
    chosen: Callable[[str], bool],
    rounds: int,
    seconds: float,
    peer: str = "torch",
) -> Iterator[Result]:
    """Median milliseconds over `rounds` turns of `seconds`."""
    warn_if_busy()
    with entrant("sampan", workloads) as sampan, entrant(peer, workloads) as torch:
        for i, workload in enumerate(workloads()):
            if not chosen(workload.name):
                continue
            try:
                differs = difference(sampan("prepare", i), torch("prepare", i), workload.tolerance)
            except EOFError:
                raise SystemExit(f"A library failed in {workload.name}.") from None
            times: dict[Any, list[float]] = {sampan: [], torch: []}
            for number in range(rounds):
                for ask in (sampan, torch) if number % 2 else (torch, sampan):
                    times[ask].append(ask("time", seconds))
            ours, theirs = map(statistics.median, times.values())
            yield Result(workload.name, ours, theirs, differs)
