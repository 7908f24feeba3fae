"""Runs the examples in the docstrings of Paddle and PyTorch on Sampan too, and compares."""

import argparse
import hashlib
import os
import pickle
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path

from compare import differ_only_in_values, first_difference
from examples import GROUPS, read_examples
from execute import in_float64, run_examples
from names import NAMES_GOAL, missing_names, read_names

GOALS = {"tensors": 0.85, "networks": 0.75}
GOALS |= dict.fromkeys(("signals", "vision", "distributions", "tools", "compatibles"), 0.9)
GOALS |= dict.fromkeys(("functions of torch", "modules of torch.nn", "functions of torch.nn"), 0.8)
#: What each library is called, and the package that it comes in.
LIBRARIES = {"paddle": ("Paddle", "paddlepaddle"), "torch": ("PyTorch", "torch")}
HERE = Path(__file__).resolve().parent
CACHE = HERE.parents[1] / "build" / "conformance"


def in_new_process(function, *args):
    """Keeps Sampan and the real library apart, since both answer to one name."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def cache_file(library):
    inputs = [sys.version, library, version(LIBRARIES[library][1]), version("numpy")]
    inputs += [(HERE / name).read_text() for name in ("examples.py", "execute.py")]
    CACHE.mkdir(parents=True, exist_ok=True)
    return CACHE / hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]


def is_chosen(example, patterns):
    names = {name.partition(":")[0] for name in example.names}
    names |= {name.partition(".")[2] for name in names} | {n.rpartition(".")[2] for n in names}
    return not patterns or any(re.fullmatch(p, name) for p in patterns for name in names)


def on_real(library, patterns):
    """The chosen examples, and the outcomes on `library` of those that are not static."""
    file = cache_file(library)
    if file.exists():
        examples, outcomes = pickle.loads(file.read_bytes())
    else:
        examples, outcomes = in_new_process(read_examples, library), {}
    chosen = [example for example in examples if is_chosen(example, patterns)]
    if new := [e.source for e in chosen if not e.is_static and e.source not in outcomes]:
        outcomes |= in_new_process(run_examples, library, new)
    file.write_bytes(pickle.dumps((examples, outcomes)))
    return chosen, outcomes


def matching_in_float64(library, examples):
    """The sources of those that match once rounding is 2 ** 29 times smaller."""
    sources = {example.source: in_float64(example.source) for example in examples}
    if not sources:
        return set()
    wanted, got = (
        in_new_process(run_examples, library, [*sources.values()], x) for x in (False, True)
    )
    return {
        source
        for source, wide in sources.items()
        if wanted[wide].error is None and first_difference(got[wide], wanted[wide]) is None
    }


def count_names(verbose):
    """Prints how many of Paddle's public names Sampan has. Returns a complaint if too few."""
    public = in_new_process(read_names)
    missing = in_new_process(missing_names, public)
    for module, lacking in missing.items():
        if lacking and verbose:
            print(f"{module} lacks {len(lacking)} of {len(public[module])}: {', '.join(lacking)}")
    total = sum(map(len, public.values()))
    found = total - sum(map(len, missing.values()))
    print(f"{found} of {total} public names exist ({found / total:.1%}) in {len(public)} modules")
    return [f"The names are below their goal of {NAMES_GOAL:.0%}."] * (found < NAMES_GOAL * total)


def parse_arguments():
    parser = argparse.ArgumentParser(prog="npm run conformance --", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="a regular expression for a whole name: `sum`, `cum.*`, `linalg.*` (default: all)",
    )
    parser.add_argument("--only", choices=LIBRARIES, help="the examples of one library alone")
    parser.add_argument(
        "--count", action="store_true", help="only count Paddle's public names, and run no example"
    )
    parser.add_argument(
        "-v",
        "--verbose",
        action="store_true",
        help="also show the code and both outputs of each miss, and why examples are left out",
    )
    return parser.parse_args()


def compare_examples(library, options):
    """Prints how many match. Returns the goals that were missed, or None if nothing ran."""
    title, package = LIBRARIES[library]
    chosen, wanted = on_real(library, options.names)
    counted = []
    for example in chosen:
        reason = "a static graph" if example.is_static else wanted[example.source].error
        if reason is None:
            counted.append(example)
        elif options.verbose:
            print(f"left out {example.names[0]}: {reason}")
    if not counted:
        return None

    outcomes = in_new_process(run_examples, library, [e.source for e in counted], True)
    differences = {
        e.source: first_difference(outcomes[e.source], wanted[e.source]) for e in counted
    }
    different = [example for example in counted if differences[example.source]]
    rounding = matching_in_float64(
        library,
        [e for e in different if differ_only_in_values(outcomes[e.source], wanted[e.source])],
    )
    missed, rounded = Counter(), Counter()
    for example in different:
        source = example.source
        label, counter = ("FLOAT64", rounded) if source in rounding else ("MISS", missed)
        counter[example.group] += 1
        print(f"{label} {example.names[0]}: {differences[source]}")
        if options.verbose:
            got, want = outcomes[source], wanted[source]
            print(f"{source}\n--- {title}\n{want.stdout}--- Sampan\n{got.stdout}")

    short = []
    for group, total in Counter(example.group for example in counted).items():
        matched = total - missed[group]
        print(
            f"{matched} of {total} match ({matched / total:.1%}), {rounded[group]} of them only in "
            f"float64, in {', '.join(GROUPS[group])}"
        )
        if not options.names and matched < GOALS.get(group, 0) * total:
            short.append(f"The {group} are below their goal of {GOALS[group]:.0%}.")
    static = sum(example.is_static for example in chosen)
    print(
        f"Left out: {f'{static} for static graphs, ' * bool(static)}"
        f"{len(chosen) - len(counted) - static} that {title} {version(package)} does not run "
        "offline on a CPU."
    )
    return short


def main():
    options = parse_arguments()
    # A fork has none of its parent's threads, so a pool of them would wait for ever.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    os.environ.update(CUDA_VISIBLE_DEVICES="", PYTHONWARNINGS="ignore", PYTHONHASHSEED="0")
    is_counted = options.count or not (options.names or options.only == "torch")
    short = count_names(options.verbose) if is_counted else []
    if not options.count:
        found = [compare_examples(x, options) for x in LIBRARIES if options.only in (None, x)]
        if all(missed is None for missed in found):
            return "No example that runs has such a name."
        short += [goal for missed in found for goal in missed or ()]
    return "\n".join(short) or 0


if __name__ == "__main__":
    sys.exit(main())
