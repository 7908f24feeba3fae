"""Where the files of a data set come from: SAMPAN_DATA, else the cache, else a download."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from sampan.utils._transfer import transfer
from sampan.utils.download import DownloadError, cache_folder, fetch, file_name, is_intact

_SHIPPED = Path(__file__).parents[1] / "data"


def user_folders(module_name: str) -> list[Path]:
    """The data set's own folder in SAMPAN_DATA, and then SAMPAN_DATA itself."""
    root = os.path.expanduser(os.environ.get("SAMPAN_DATA", ""))
    return [Path(root, module_name), Path(root)] if root else []


def user_file(module_name: str, *names: str) -> Path | None:
    """The first of these files that SAMPAN_DATA has. Its hash is the user's affair."""
    paths = (folder / name for folder in user_folders(module_name) for name in names)
    return next(filter(Path.is_file, paths), None)


def cached(url: str, module_name: str, md5sum: str | None, download: bool = True) -> Path:
    """The file in the cache, downloaded if need be."""
    path = cache_folder("dataset") / module_name / file_name(url)
    if not is_intact(path, md5sum):
        if not download:
            raise DownloadError(f"{url} was not downloaded to {path}: download is False")
        fetch(url, path, md5sum)
    return path


def locate(url: str, module_name: str, md5sum: str | None, download: bool = True) -> Path:
    """The file from the first place that has it."""
    # One of Paddle's addresses ends in "folder%2Ffile".
    plain = file_name(url).rpartition("%2F")[2]
    try:
        return user_file(module_name, plain, file_name(url)) or cached(
            url, module_name, md5sum, download
        )
    except DownloadError as error:
        raise DownloadError(f"{error}. {advice(module_name, plain)}") from None


def download(url: str, module_name: str, md5sum: str | None) -> str:
    """The path of a data set's file."""
    # Data sets may name their files alike, so one outside the set's own folder must prove itself.
    loose = user_file(module_name, file_name(url))
    if loose and loose.parent != user_folders(module_name)[0] and not is_intact(loose, md5sum):
        return str(cached(url, module_name, md5sum))
    return str(locate(url, module_name, md5sum))


def advice(module_name: str, *names: str) -> str:
    folders = user_folders(module_name)
    place = folders[0] if folders else f"DIR/{module_name}, and set SAMPAN_DATA to DIR"
    return f"Put {' and '.join(names)} in {place}."


def shipped(name: str) -> bytes:
    """A file of sampan/data. The notebook leaves them on its site until they are needed."""
    if sys.platform != "emscripten" or _SHIPPED.is_dir():
        return (_SHIPPED / name).read_bytes()
    pieces: list[bytes] = []
    transfer(f"data/{name}", lambda piece, _: pieces.append(piece))
    return b"".join(pieces)


def checked_mode(dataset: object, mode: str) -> str:
    if str(mode).lower() not in ("train", "test"):
        raise AssertionError(
            f'{type(dataset).__name__}: mode must be "train" or "test", got {mode!r}'
        )
    return mode.lower()
