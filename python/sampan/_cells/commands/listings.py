"""The commands that print names."""

import os
import re
import stat
import time
from argparse import Namespace
from collections import Counter

from sampan._cells.commands.registry import COMMANDS, command, for_each


@command()
def pwd(_given: Namespace) -> None:
    print(os.getcwd())


def echo(words: list[str]) -> None:
    flags = words.pop(0) if words and re.fullmatch("-[ne]+", words[0]) else ""
    text = " ".join(words)
    if "e" in flags:
        text = text.encode("latin-1", "backslashreplace").decode("unicode_escape")
    print(text, end="" if "n" in flags else "\n")


# Any other word that starts with a dash is text.
COMMANDS["echo"] = echo


def _names_in(folder: str, with_hidden: bool) -> list[str]:
    return sorted(name for name in os.listdir(folder) if with_hidden or not name.startswith("."))


def _short_size(size: float) -> str:
    for unit in ("", "K", "M", "G"):
        if size < 1024 or unit == "G":
            break
        size /= 1024
    return f"{size:.{1 if unit and size < 10 else 0}f}{unit}"


# IPython's %ls passes the last two. There are no colours.
@command("-a -A --all", "-l", "-h", "-d", "-R", "-t", "-r", "-1", "-F", "-G --color")
def ls(given: Namespace) -> int:
    paths = given.words or ["."]

    def show(path: str, name: str) -> None:
        about = os.lstat(path)
        if given.l:
            size = _short_size(about.st_size) if given.h else about.st_size
            date = time.strftime("%b %d %H:%M", time.localtime(about.st_mtime))
            name = f"{stat.filemode(about.st_mode)} {size:>10} {date} {name}"
        print(name + "/" * (given.F and os.path.isdir(path)))

    def visit(path: str) -> None:
        if given.d or not os.path.isdir(path):
            return show(path, path)
        if len(paths) > 1 or given.R:
            print(f"{path}:")
        children = [os.path.join(path, name) for name in _names_in(path, given.a)]
        if given.t:
            children.sort(key=os.path.getmtime, reverse=True)
        for child in reversed(children) if given.r else children:
            show(child, os.path.basename(child))
        for child in children:
            if given.R and os.path.isdir(child) and not os.path.islink(child):
                print()
                visit(child)
        return None

    return for_each("ls", paths, visit)


@command("-L=", "-d", "-a")
def tree(given: Namespace) -> int:
    counts: Counter[bool] = Counter()

    def draw(folder: str, margin: str, depth: float) -> None:
        paths = [os.path.join(folder, name) for name in _names_in(folder, given.a)]
        paths = [path for path in paths if os.path.isdir(path) or not given.d]
        if not margin:
            print(folder)
        for path in paths:
            branch, below = ("└── ", "    ") if path == paths[-1] else ("├── ", "│   ")
            print(margin + branch + os.path.basename(path))
            counts[os.path.isdir(path)] += 1
            if depth > 1 and os.path.isdir(path) and not os.path.islink(path):
                draw(path, margin + below, depth - 1)

    status = for_each("tree", given.words or ["."], lambda x: draw(x, "", float(given.L or "inf")))
    print(f"\n{counts[True]} directories, {counts[False]} files")
    return status
