"""Gives the processes that `multiprocessing` starts afresh the Sampan that their parent has."""

from collections.abc import Sequence
from multiprocessing import spawn, util
from typing import Any

from sampan._environment.aliases import install_aliases
from sampan._generated import ops


def pass_on_to_children() -> None:
    """A forked child inherits everything. This is for the start methods spawn and forkserver."""
    start_python, describe_parent = util.spawnv_passfds, spawn.get_preparation_data

    # A fork server imports modules before it hears of any child, so its command has to change.
    def start_with_sampan(path: Any, args: Sequence[Any], passfds: Sequence[int]) -> int:
        words = list(args)
        if "-c" in words and "resource_tracker" not in words[at := words.index("-c") + 1]:
            words[at] = f"import {__name__} as c; c.start({ops.get_dialect()}); {words[at]}"
        return start_python(path, words, passfds)

    def describe_with_settings(name: str) -> dict[str, Any]:
        data: dict[str, Any] = describe_parent(name) | {"sampan": _Settings()}
        # As under Jupyter, a child does not run a notebook's cells again.
        if data.get("init_main_from_path", "").lower().endswith(".ipynb"):
            del data["init_main_from_path"]
        return data

    vars(util)["spawnv_passfds"] = start_with_sampan
    vars(spawn)["get_preparation_data"] = describe_with_settings


def start(dialect: int) -> None:
    """The first thing that a new Python process runs."""
    ops.set_dialect(dialect)
    install_aliases()
    pass_on_to_children()


class _Settings:
    """Takes effect as the child unpickles it, which is before it imports the program."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _apply, (ops.get_dialect(), ops.place_name())


def _apply(dialect: int, place: str) -> None:
    ops.set_dialect(dialect)
    ops.set_default_place(place)
