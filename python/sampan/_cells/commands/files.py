"""The commands that make, move and remove files."""

import os
import shutil
from argparse import Namespace
from pathlib import Path

from sampan._cells.commands.registry import command, for_each


@command()
def cd(given: Namespace) -> None:
    if len(given.words) > 1:
        raise ValueError("too many arguments")
    os.chdir(given.words[0] if given.words else Path.home())


@command("-p --parents", least=1)
def mkdir(given: Namespace) -> int:
    return for_each(
        "mkdir", given.words, lambda path: Path(path).mkdir(parents=given.p, exist_ok=given.p)
    )


@command(least=1)
def touch(given: Namespace) -> int:
    return for_each("touch", given.words, lambda path: Path(path).touch())


def _targets(words: list[str]) -> dict[str, str]:
    """Where each source goes: into the last word if that is a folder, and else in its place."""
    *sources, last = words
    if os.path.isdir(last):
        return {path: os.path.join(last, os.path.basename(path.rstrip("/"))) for path in sources}
    if len(sources) > 1 or (last.endswith("/") and os.path.isfile(sources[0])):
        raise ValueError(f"{last}: Not a directory")
    return {sources[0]: last}


@command("-r -R -a --recursive", "-f --force", "-n --no-clobber", least=2)
def cp(given: Namespace) -> int:
    targets = _targets(given.words)

    def copy_file(source: str, target: str) -> None:
        if not (given.n and os.path.lexists(target)):
            shutil.copy2(source, target)

    def copy(source: str) -> None:
        target = targets[source]
        if not os.path.isdir(source):
            copy_file(source, target)
        elif not given.r:
            raise ValueError(f"{source} is a directory, and -r is not given")
        elif Path(target).resolve().is_relative_to(Path(source).resolve()):
            raise ValueError(f"cannot copy {source} into itself")
        else:
            shutil.copytree(source, target, copy_function=copy_file, dirs_exist_ok=True)

    return for_each("cp", targets, copy)


@command("-f --force", "-n --no-clobber", least=2)
def mv(given: Namespace) -> int:
    targets = _targets(given.words)

    def move(source: str) -> None:
        if not os.path.lexists(target := targets[source]):
            shutil.move(source, target)
        elif not given.n:
            # Unlike shutil.move, this never puts a folder inside another of its name.
            os.replace(source, target)

    return for_each("mv", targets, move)


@command("-r -R --recursive", "-f --force", least=1)
def rm(given: Namespace) -> int:
    def remove(path: str) -> None:
        if not os.path.isdir(path) or os.path.islink(path):
            if os.path.lexists(path) or not given.f:
                os.remove(path)
        elif not given.r:
            raise ValueError(f"{path} is a directory, and -r is not given")
        elif os.path.basename(path.rstrip("/")) in ("", ".", ".."):
            raise ValueError(f"refusing to remove {path}")
        else:
            shutil.rmtree(path)

    return for_each("rm", given.words, remove)
