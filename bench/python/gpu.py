"""Sampan beside eager PyTorch on one GPU, both with default settings. It fails below a bar."""

import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import lru_cache
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from builder import Builder, Forward, chain
from convnets import resnet18
from export import export
from library import Library, numbers
from networks import STEPS
from sequence_models import VOCABULARY, gpt

ROUNDS = 5
SECONDS_PER_ROUND = 0.2
LARGE = (8192, 8192)
#: Tolerances, as shares of the largest result. bfloat16 has 8 bits.
STEP, BFLOAT16 = 2e-3, 2**-6
Run = Callable[[], Any]


class Workload(NamedTuple):
    name: str
    op: str
    shapes: list[tuple[int, ...]]
    #: The least ratio of PyTorch's time to Sampan's, if there is one.
    bar: float = 0
    tolerance: float = 2e-5


WORKLOADS = [
    Workload("matmul 4096", "matmul", [(4096, 4096)] * 2, 0.95),
    Workload("matmul 4096, bfloat16", "matmul16", [(4096, 4096)] * 2, 0.95, BFLOAT16),
    Workload("GPT step, 16 × 512, bfloat16", "gpt16", [(16, 512)], 0.9, BFLOAT16),
    Workload("ResNet-18 step, 64 × 224², bfloat16", "resnet16", [(64, 3, 224, 224)], 0.9, BFLOAT16),
    Workload("add [8192,8192] + [8192,8192]", "add", [LARGE, LARGE], 0.9),
    Workload("add [8192,8192] + [8192]", "add", [LARGE, LARGE[1:]], 0.9),
    Workload("exp [8192,8192]", "exp", [LARGE], 0.9),
    Workload("sum [8192,8192], axis 0", "sum0", [LARGE], 0.9),
    Workload("sum [8192,8192], axis 1", "sum1", [LARGE], 0.9),
    Workload("housing step, batch 10", "housing", [(10, 13), (10, 1)], 1.5, STEP),
    Workload("digits step, batch 4", "digits", [(4, 1, 28, 28)], 1.5, STEP),
    Workload("digits step, batch 64", "digits", [(64, 1, 28, 28)], 1.5, STEP),
    Workload("softmax [8192,8192]", "softmax", [LARGE]),
    Workload("sort 10,000,000", "sort", [(10_000_000,)]),
    Workload("ResNet-18 step, 32 × 224², SGD", "resnet", [(32, 3, 224, 224)], 0, STEP),
    Workload("LSTM step, 32 × 50 × 128", "lstm", [(32, 50, 128)], 0, STEP),
    Workload("embedding step, 32 × 512 of 50,000 × 512", "embedding", [(32, 512)], 0, STEP),
    Workload("ResNet-18 from ONNX, 32 × 224²", "loaded", [(32, 3, 224, 224)], 0, 1e-2),
]


def tokens(lib: Library, x: Any, count: int) -> Any:
    return lib.tensor(((x.cpu().numpy() + 1) / 2 * (count - 1)).astype(np.int64))


def in_bfloat16(new: Builder, forward: Forward, x: Any, labels: Any, rule: str) -> Run:
    """A step whose forward pass is in mixed precision."""
    lib = new.lib
    new.start(training=True)

    def loss() -> Any:
        with lib.module.autocast(lib.device, dtype=lib.module.bfloat16):
            return new.functional.cross_entropy(forward(x), labels)

    return lib.stepper(new.layers, loss, rule)


def gpt16(lib: Library, x: Any) -> Run:
    forward, ids = gpt(new := Builder(lib), 512, 6, x.shape[1]), tokens(lib, x, VOCABULARY)
    return in_bfloat16(new, forward, ids, ids.flatten().roll(-1), "Adam")


def resnet16(lib: Library, x: Any) -> Run:
    forward, labels = resnet18(new := Builder(lib)), lib.tensor(np.arange(x.shape[0]))
    return in_bfloat16(new, forward, x, labels, "SGD")


def embedding(lib: Library, x: Any) -> Run:
    new, ids = Builder(lib), tokens(lib, x, 50_000)
    forward = chain(new("Embedding", 50_000, 512), lambda rows: rows.square().mean())
    new.start(training=True)
    return lib.stepper(new.layers, lambda: forward(ids), "SGD")


def loaded(lib: Library, x: Any) -> Run:
    """Sampan runs the network's export, and PyTorch the network."""
    if lib.is_torch:
        forward = resnet18(new := Builder(lib))
        new.start(training=False)
    else:
        with tempfile.TemporaryDirectory() as folder:
            export(lib, resnet18, folder, x.shape)
            (model := lib.module.onnx.load(f"{folder}/resnet18.onnx")).eval()
        forward = model
    run: Run = lib.module.no_grad()(lambda: forward(x))
    return run


def matmul16(lib: Library, x: Any, y: Any) -> Run:
    x, y = x.bfloat16(), y.bfloat16()
    return lambda: x @ y


MAKERS = STEPS | {f.__name__: f for f in (gpt16, resnet16, embedding, loaded, matmul16)}


@lru_cache(1)
def arrays_of(*shapes: tuple[int, ...]) -> list[Any]:
    return [numbers(shape, i) for i, shape in enumerate(shapes)]


def prepared(library: Library, workload: Workload) -> tuple[Run, Any]:
    """A function that runs the workload once, and three losses or some of the result."""
    inputs = [library.tensor(x) for x in arrays_of(*workload.shapes)]
    make = MAKERS.get(workload.op)
    run: Run = make(library, *inputs) if make else lambda: library.ops[workload.op](*inputs)
    if isinstance(first := run(), float):
        return run, np.array([first, run(), run()])
    return run, first.flatten()[::997].float().cpu().numpy()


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
    agrees = np.abs(ours - theirs).max() <= workload.tolerance * np.abs(theirs).max()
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
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print("| workload | Sampan, ms | PyTorch, ms | ratio | bar | |\n|---|---|---|---|---|---|")
    passes = []
    for workload in WORKLOADS:
        try:
            passes.append(compare(libraries, workload))
        except (RuntimeError, MemoryError, ValueError) as error:
            print(f"| {workload.name} | | | | | {error!r} |", flush=True)
            passes.append(False)
    return 0 if all(passes) else 1


if __name__ == "__main__":
    sys.exit(main())
