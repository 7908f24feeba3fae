"""Downloads, which reach their place only when they are whole and their hash is right."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from sampan.utils._published import FILES
from sampan.utils._transfer import in_browser, transfer

__all__ = ["get_path_from_url", "get_weights_path_from_url"]

_BAR = 30

#: The files that came from the notebook's site, and the hashes that they count as having. A site
#: may hold a teacher's own copy of a published file, and checks it against its own hash.
_from_site: set[tuple[Path, str | None]] = set()


class DownloadError(RuntimeError):
    """A file did not arrive, or not as it should be."""


def cache_folder(name: str) -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("SAMPAN_CACHE") or Path(caches, "sampan"), name)


def is_offline() -> bool:
    return os.environ.get("SAMPAN_OFFLINE", "") not in ("", "0")


def is_url(path: str) -> bool:
    return path.startswith(("http://", "https://"))


def file_name(url: str) -> str:
    return urlsplit(url).path.rpartition("/")[2]


def md5file(fname: str | Path) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    with open(fname, "rb") as file:
        while piece := file.read(1 << 20):
            digest.update(piece)
    return digest.hexdigest()


def is_intact(path: Path, md5sum: str | None) -> bool:
    return path.is_file() and (
        md5sum is None or (path, md5sum) in _from_site or md5file(path) == md5sum.lower()
    )


def get_weights_path_from_url(url: str, md5sum: str | None = None) -> str:
    """`get_path_from_url`, into the cache."""
    return get_path_from_url(url, cache_folder("weights"), md5sum)


def get_path_from_url(
    url: str,
    root_dir: str | Path,
    md5sum: str | None = None,
    check_exist: bool = True,
    decompress: bool = True,
    method: str = "get",
) -> str:
    """The path of the file in `root_dir`, downloaded if need be, or of what that archive holds."""
    if not is_url(url) or file_name(url) in ("", ".", ".."):
        raise AssertionError(f"get_path_from_url: url must be a file's, by HTTP, got {url!r}")
    if method not in ("get", "wget"):
        raise AssertionError(f'get_path_from_url: method must be "get" or "wget", got {method!r}')
    path = Path(root_dir, file_name(url))
    if not (check_exist and is_intact(path, md5sum)):
        fetch(url, path, md5sum)
    if decompress:
        from sampan.utils._archive import unpack

        path = unpack(path)
    return str(path)


def fetch(
    url: str, path: Path, md5sum: str | None, sha256_start: str | None = None, has_bar: bool = True
) -> None:
    """Downloads to `path`, or leaves it as it was."""
    if is_offline():
        raise DownloadError(f"{url} was not downloaded to {path}: SAMPAN_OFFLINE is set")
    at_site = ""
    known = next((f for f in FILES if f.url == url and md5sum in (f.md5, None)), None)
    if known and in_browser():
        at = f"datasets/{known.folder}/{known.file_name}"
        if not (problem := _save(at, path, None, sha256_start, has_bar)):
            _from_site.add((path, md5sum))
            return
        at_site = f"{problem}. "
    if problem := _save(url, path, md5sum, sha256_start, has_bar):
        raise DownloadError(f"{at_site}{url} was not downloaded to {path}: {problem}")


def _save(
    url: str, path: Path, md5sum: str | None, sha256_start: str | None, has_bar: bool
) -> OSError | None:
    """Returns what has gone wrong, if anything has."""
    from sampan._files.atomic import replacing

    try:
        with replacing(path) as file:
            digest = hashlib.sha256() if sha256_start else hashlib.md5(usedforsecurity=False)
            _receive(url, file, path.name if has_bar else None, digest.update)
            found = digest.hexdigest()
            if sha256_start and not found.startswith(sha256_start.lower()):
                raise OSError(f"its SHA-256 hash should start with {sha256_start}, got {found}")
            if md5sum is not None and found != md5sum.lower():
                raise OSError(f"its MD5 hash should be {md5sum}, got {found}")
    except OSError as error:
        return error
    return None


def _receive(url: str, file: IO[bytes], label: str | None, see: Callable[[bytes], None]) -> None:
    """Shows a bar if there is a `label`, and gives each piece to `see`."""
    promised, furthest, shown = 0, 0, ""

    def show(done: int, size: int) -> None:
        nonlocal furthest, shown
        furthest = max(furthest, done)
        if label and furthest and (line := _progress(furthest, size)) != shown:
            shown = line
            print(f"\rDownloading {label} {line}", end="", file=sys.stderr, flush=True)

    def receive(piece: bytes, size: int) -> None:
        nonlocal promised
        promised = size
        see(piece)
        file.write(piece)
        show(file.tell(), size)

    try:
        transfer(url, receive, show)
    finally:
        if shown:
            print(file=sys.stderr)
    if promised and file.tell() != promised:
        raise OSError(f"it broke off after {file.tell()} of {promised} bytes")


def _progress(done: int, size: int) -> str:
    if not size:
        return f"{done / 1e6:.0f} MB"
    percent = 100 * done // size
    return f"[{'=' * (_BAR * percent // 100):{_BAR}}] {percent:3}% of {size / 1e6:.1f} MB"
