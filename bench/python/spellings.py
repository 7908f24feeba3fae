"""Times training steps through Sampan's `torch` beside the same steps through its `paddle`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import models
import numpy as np
from library import Library, numbers
from networks import STEPS
from ranking import finish, ratio, read_options
from turns import Workload, measure


@dataclass
class SmallStep:
    name: str
    shapes: list[list[int]]
    tolerance = 2e-3

    def prepare(self, lib: Library) -> tuple[Callable[[], float], list[Any]]:
        inputs = (lib.tensor(numbers(shape, seed)) for seed, shape in enumerate(self.shapes))
        step = STEPS[self.name.split()[0]](lib, *inputs)
        return step, [np.array([step() for _ in range(3)])]


def all_rows() -> list[Workload]:
    return [
        SmallStep("housing step [10, 13]", [[10, 13], [10, 1]]),
        SmallStep("digits step [4, 1, 28, 28]", [[4, 1, 28, 28]]),
        SmallStep("digits step [64, 1, 28, 28]", [[64, 1, 28, 28]]),
        SmallStep("lstm step [32, 50, 128]", [[32, 50, 128]]),
        *(row for row in models.all_rows() if isinstance(row, models.Training)),
    ]


def main() -> None:
    options = read_options(__doc__, [row.name for row in all_rows()])
    turns = options.rounds, models.TURN_SECONDS
    results = list(measure(all_rows, options.chooses, *turns, peer="sampan.torch"))
    print("| median ms | `paddle` | `torch` | as long |\n|---|---|---|---|")
    for row in results:
        print(f"| {row.name} | {row.sampan:.3g} | {row.torch:.3g} | {ratio(row):.2f}× |")
    finish(options, results)


if __name__ == "__main__":
    main()
