"""wget and curl. The platform follows redirects and checks certificates, whatever the flags."""

import os
import sys
from argparse import Namespace
from itertools import count
from pathlib import Path
from urllib.parse import unquote, urlsplit

from sampan._cells.commands.registry import UsageError, command, for_each, write_bytes
from sampan.utils._transfer import transfer


def _name_in(url: str) -> str:
    return os.path.basename(unquote(urlsplit(_whole(url)).path)) or "index.html"


def _whole(url: str) -> str:
    return url if "://" in url else f"https://{url}"


def _download(url: str, target: str, is_quiet: bool) -> None:
    """The target, or with `-` the standard output, gets nothing unless all of the file has come."""
    if urlsplit(url := _whole(url)).scheme not in ("http", "https"):
        raise UsageError(f"Sampan downloads only by http and https, got {url}")
    contents = bytearray()
    try:
        transfer(url, lambda piece, _size: contents.extend(piece))
    except OSError as error:
        raise OSError(f"cannot download {url}: {error}") from None
    if target == "-":
        return write_bytes(bytes(contents))
    Path(target).write_bytes(contents)
    if not is_quiet:
        print(f"Saved {target}: {len(contents):,} bytes", file=sys.stderr)
    return None


@command(
    *("-O --output-document=", "-P --directory-prefix=", "-q --quiet", "-nv --no-verbose"),
    *("-nc --no-clobber", "-c --continue -N --timestamping", "--no-check-certificate"),
    least=1,
)
def wget(given: Namespace) -> int:
    if given.O and len(given.words) > 1:
        raise UsageError("wget: Sampan takes one address with -O")

    def save(url: str) -> None:
        target = given.O or os.path.join(given.P or "", _name_in(url))
        if os.path.exists(target) and given.nc:
            return print(f"{target} is already there", file=sys.stderr)
        if os.path.exists(target) and not (given.O or given.c):
            target = next(x for n in count(1) if not os.path.exists(x := f"{target}.{n}"))
        if given.P:
            os.makedirs(given.P, exist_ok=True)
        return _download(url, target, given.q)

    return for_each("wget", given.words, save)


@command(
    *("-o --output=", "-O --remote-name", "-s --silent", "-S --show-error", "-L --location"),
    *("-f --fail", "-k --insecure"),
    least=1,
)
def curl(given: Namespace) -> None:
    if len(given.words) > 1:
        raise UsageError("curl: Sampan takes one address")
    (url,) = given.words
    _download(url, given.o or (_name_in(url) if given.O else "-"), given.s)
