"""Sampan beside eager PyTorch on one GPU, in float32 without TF32. It fails if a bar is missed."""

import statistics
import sys
from collections.abc import Callable
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from library import Library, numbers
from networks import STEPS

ROUNDS = 5
SECONDS_PER_ROUND = 0.2
LARGE = (8192, 8192)


class Workload(NamedTuple):
    name: str
    op: str
    shapes: list[tuple[int, ...]]
    #: The least ratio of PyTorch's time to Sampan's, if there is one.
    bar: float = 0


WORKLOADS = [
    Workload("matmul 4096", "matmul", [(4096, 4096)] * 2, 0.95),
    Workload("add [8192,8192] + [8192,8192]", "add", [LARGE, LARGE], 0.9),
    Workload("add [8192,8192] + [8192]", "add", [LARGE, LARGE[1:]], 0.9),
    Workload("exp [8192,8192]", "exp", [LARGE], 0.9),
    Workload("sum [8192,8192], axis 0", "sum0", [LARGE], 0.9),
    Workload("sum [8192,8192], axis 1", "sum1", [LARGE], 0.9),
    Workload("housing step, batch 10", "housing", [(10, 13), (10, 1)], 1.5),
    Workload("digits step, batch 4", "digits", [(4, 1, 28, 28)], 1.5),
    Workload("digits step, batch 64", "digits", [(64, 1, 28, 28)], 1.5),
    Workload("softmax [8192,8192]", "softmax", [LARGE]),
    Workload("sort 10,000,000", "sort", [(10_000_000,)]),
    Workload("ResNet-18 step, 32 × 224², SGD", "resnet", [(32, 3, 224, 224)]),
    Workload("LSTM step, 32 × 50 × 128", "lstm", [(32, 50, 128)]),
]


def prepared(library: Library, workload: Workload) -> tuple[Callable[[], object], Any]:
    """A function that runs the workload once, and some of what that gives."""
    inputs = [library.tensor(numbers(shape, i)) for i, shape in enumerate(workload.shapes)]
    if workload.op in STEPS:
        step = STEPS[workload.op](library, *inputs)
        return step, np.array([step() for _ in range(3)])
    op = library.ops[workload.op]
    return lambda: op(*inputs), op(*inputs).flatten()[::997].cpu().numpy()


def milliseconds(library: Library, run: Callable[[], object], times: int) -> float:
    library.module.cuda.synchronize()
    start = perf_counter()
    for _ in range(times):
        run()
    library.module.cuda.synchronize()
    return (perf_counter() - start) * 1000 / times


def compare(libraries: list[Library], workload: Workload) -> bool:
    """Prints a row, and tells whether the results agree and the bar is met."""
    runs, (ours, theirs) = zip(*(prepared(each, workload) for each in libraries), strict=True)
    tolerance = 2e-3 if workload.op in STEPS else 2e-5
    agrees = np.abs(ours - theirs).max() <= tolerance * np.abs(theirs).max()
    entrants = list(zip(libraries, runs, strict=True))
    times = 1 + int(SECONDS_PER_ROUND * 1000 / max(milliseconds(*each, 3) for each in entrants))
    # They take turns, so that a change of the GPU's clock meets both.
    rounds = [[milliseconds(*each, times) for each in entrants] for _ in range(ROUNDS)]
    sampan, torch = map(statistics.median, zip(*rounds, strict=True))
    verdict = "results differ" if not agrees else "missed" if torch < workload.bar * sampan else ""
    cells = [workload.name, f"{sampan:.3g}", f"{torch:.3g}", f"{torch / sampan:.2f}×"]
    print("|", " | ".join([*cells, str(workload.bar or ""), verdict]), "|", flush=True)
    return not verdict


def main() -> int:
    # PyTorch loads first, so that both use its copies of NVIDIA's libraries.
    peer = Library("torch", "cuda")
    libraries, torch = [Library("sampan", "cuda"), peer], peer.module
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print("| workload | Sampan, ms | PyTorch, ms | ratio | bar | |\n|---|---|---|---|---|---|")
    passes = [compare(libraries, workload) for workload in WORKLOADS]
    return 0 if all(passes) else 1


if __name__ == "__main__":
    sys.exit(main())
