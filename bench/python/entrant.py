"""Times one library. As a program it answers a line of JSON with another, until its input ends."""

import json
import math
import os
import sys
from collections.abc import Callable
from time import perf_counter
from typing import Any

from library import Library, numbers
from networks import STEPS

#: The most elements of a result that are compared.
SAMPLES = 5000


class Entrant:
    def __init__(self, module: str) -> None:
        self.library = Library(module)
        self.run: Callable[..., Any]
        self.inputs: list[Any] = []

    def prepare(self, workload: dict[str, Any]) -> list[float]:
        shapes, op = workload["shapes"], workload["op"]
        self.inputs = [self.library.tensor(numbers(shape, i)) for i, shape in enumerate(shapes)]
        if op in STEPS:
            self.run, self.inputs = STEPS[op](self.library, *self.inputs), []
            return [self.run() for _ in range(3)]
        self.run = self.library.ops[op]
        result = self.run(*self.inputs).numpy().ravel()
        return [float(x) for x in result[:: math.ceil(result.size / SAMPLES)]]

    def time(self, runs: int) -> float:
        run, inputs = self.run, self.inputs
        run(*inputs)
        start = perf_counter()
        for _ in range(runs):
            run(*inputs)
        return max(perf_counter() - start, 1e-6) * 1000 / runs


if __name__ == "__main__":
    # What a library prints must not be taken for a reply.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    entrant = Entrant(sys.argv[1])
    for line in sys.stdin:
        method, argument = json.loads(line)
        print(json.dumps(getattr(entrant, method)(argument)), file=replies, flush=True)
