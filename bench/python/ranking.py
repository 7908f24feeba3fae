"""The command line and the report that ops.py, models.py and spellings.py share."""

import argparse
import json
import statistics
import sys
from pathlib import Path
from typing import Any

from turns import Result


class Options(argparse.Namespace):
    only: list[str]
    rounds: int
    json: Path | None

    def chooses(self, name: str) -> bool:
        return not self.only or any(text in name for text in self.only)


def read_options(description: str, names: list[str]) -> Options:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--only", action="append", default=[], metavar="TEXT", help="rows with this; may repeat"
    )
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--json", type=Path, metavar="FILE", help="where the figures also go")
    options = parser.parse_args(namespace=Options())
    if options.rounds < 1:
        parser.error("--rounds takes a number from 1 up")
    if not any(map(options.chooses, names)):
        parser.error(f"no row has any of {options.only} in its name")
    return options


def ratio(result: Result) -> float:
    return result.torch / result.sampan


def print_ranking(title: str, results: list[Result], bar: float) -> None:
    """A Markdown table, with the row first in which Sampan is furthest behind."""
    ranked = sorted(results, key=ratio)
    print(f"| {title}, median ms | Sampan | PyTorch | ratio |\n|---|---|---|---|")
    for row in ranked:
        cells = [f"{float(f'{x:.3g}'):g}" for x in (row.sampan, row.torch, ratio(row))]
        print(f"| {row.name} | {' | '.join(cells)}× |")
    ratios = [ratio(row) for row in ranked]
    print(
        f"\nGeometric mean of {len(ratios)} rows: {statistics.geometric_mean(ratios):.3g}×.",
        f"Rows under {bar}×: {sum(x < bar for x in ratios)}.",
        f"The worst is {ranked[0].name}, at {ratios[0]:.3g}×.",
    )


def finish(options: Options, results: list[Result], **more: Any) -> None:
    """Writes the figures, and fails if any results differed."""
    if options.json:
        options.json.write_text(json.dumps({"rows": [row._asdict() for row in results], **more}))
    if lines := [f"  {row.name}: {row.difference}" for row in results if row.difference]:
        sys.exit("\n".join(["\nSampan and PyTorch differ:", *lines]))
