"""unzip and tar."""

import os
import tarfile
import zlib
from argparse import Namespace
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from sampan._cells.commands.registry import UsageError, command

_HAS_UTF8_NAME = 0x800


def _name_of(member: ZipInfo, encoding: str | None) -> str:
    """Many archives do not say how their names are encoded. Those of Chinese Windows are in GBK."""
    if not member.flag_bits & _HAS_UTF8_NAME:
        for guess in [encoding] if encoding else ["utf-8", "gbk"]:
            with suppress(UnicodeError):
                return member.filename.encode("cp437").decode(guess)
    return member.filename


def _chosen(names: list[str], patterns: list[str]) -> set[str]:
    """The names that a pattern matches, or that are in a folder that one does."""
    chosen = set() if patterns else set(names)
    for pattern in patterns:
        forms = (pattern, f"{pattern.rstrip('/')}/*")
        if not (found := {name for name in names if any(fnmatchcase(name, x) for x in forms)}):
            raise ValueError(f"{pattern}: Not found in archive")
        chosen |= found
    return chosen


@command("-d=", "-o", "-n", "-q", "-l", "-O=", least=1)
def unzip(given: Namespace) -> None:
    path, *patterns = given.words
    if not os.path.exists(path) and os.path.exists(f"{path}.zip"):
        path += ".zip"
    kept = []
    try:
        with ZipFile(path) as archive:
            for member in (members := archive.infolist()):
                member.filename = _name_of(member, given.O)
            chosen = _chosen([member.filename for member in members], patterns)
            for member in (member for member in members if member.filename in chosen):
                # Where ZipFile will put it, which is never outside the folder.
                parts = [x for x in member.filename.split("/") if x not in ("", ".", "..")]
                target = os.path.join(given.d or "", *parts)
                if given.l:
                    print(f"{member.file_size:>10}  {member.filename}")
                elif os.path.isfile(target) and not given.o:
                    kept.append(target)
                else:
                    archive.extract(member, given.d)
                    if not given.q:
                        print(f"extracting: {target}")
    except (BadZipFile, zlib.error, RuntimeError, LookupError) as error:
        raise ValueError(f"{path}: {error}") from None
    if kept and not given.n:
        raise ValueError(f"kept {len(kept)} existing, such as {kept[0]}. -o overwrites them")


def _with_dash(words: list[str]) -> list[str]:
    """`tar xf a.tar` needs none."""
    return [word if word.startswith("-") else f"-{word}" for word in words[:1]] + words[1:]


def _extract(archive: tarfile.TarFile, given: Namespace) -> None:
    chosen, strip = _chosen(archive.getnames(), given.words), int(vars(given)["strip"] or 0)
    for member in archive:
        parts = member.name.split("/")[strip:]
        if member.name not in chosen or not parts:
            continue
        if given.v or given.t:
            print(member.name + "/" * member.isdir())
        if given.x:
            member.name = str(PurePosixPath(*parts))
            archive.extract(member, given.C or ".", filter="data")


@command(
    *("-x --extract", "-c --create", "-t --list", "-f --file=", "-C --directory=", "-v --verbose"),
    *("-z --gzip", "-j --bzip2", "-J --xz", "--strip --strip-components="),
    respell=_with_dash,
)
def tar(given: Namespace) -> None:
    if given.x + given.c + given.t != 1 or not given.f:
        raise UsageError("tar: Sampan needs -f, and one of -x, -c and -t")
    try:
        if not given.c:
            with tarfile.open(given.f) as archive:
                return _extract(archive, given)
        sources = {os.path.join(given.C or "", name): name for name in given.words}
        # Opening the archive empties it, so nothing may be missing by then.
        if not [os.lstat(path) for path in sources]:
            raise ValueError("refusing to create an empty archive")
        mode: Any = "w:" + ("gz" if given.z else "bz2" if given.j else "xz" if given.J else "")
        with tarfile.open(given.f, mode) as archive:
            for path, name in sources.items():
                archive.add(path, name)
            if given.v:
                print(*archive.getnames(), sep="\n")
    except (tarfile.TarError, zlib.error, EOFError) as error:
        raise ValueError(f"{given.f}: {error}") from None
    return None
