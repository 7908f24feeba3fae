"""Where the files of a data set come from: SAMPAN_DATA, else the cache, else a download."""

from __future__ import annotations

import os
from pathlib import Path

from sampan.utils._published import FILES, plain_name
from sampan.utils._transfer import in_browser, transfer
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


def own_copy(module_name: str, name: str, md5sum: str | None) -> Path | None:
    """Other files may have the same name, so one outside the set's own folder must prove itself."""
    path = user_file(module_name, name)
    if path and (path.parent == user_folders(module_name)[0] or is_intact(path, md5sum)):
        return path
    return None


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
    plain = plain_name(file_name(url))
    try:
        return user_file(module_name, plain, file_name(url)) or cached(
            url, module_name, md5sum, download
        )
    except DownloadError as error:
        raise DownloadError(f"{error}. {advice(module_name, plain)}") from None


def download(url: str, module_name: str, md5sum: str | None) -> str:
    """The path of a data set's file."""
    name = file_name(url)
    if user_file(module_name, name):
        return str(own_copy(module_name, name, md5sum) or cached(url, module_name, md5sum))
    return str(locate(url, module_name, md5sum))


def advice(module_name: str, *names: str) -> str:
    files = " and ".join(names)
    if not in_browser():
        folders = user_folders(module_name)
        place = folders[0] if folders else f"DIR/{module_name}, and set SAMPAN_DATA to DIR"
        return f"Put {files} in {place}."
    remedy = f'Download {files}, drop that on this page, and set os.environ["SAMPAN_DATA"] = ".".'
    for file in FILES:
        if (file.folder, file.file_name) == (module_name, names[0]):
            command = f"npx sampan site DIR --datasets {file.name}"
            return f"{remedy} A teacher can add it to the site for everyone with `{command}`."
    return remedy


def shipped(name: str) -> bytes:
    """A file of sampan/data. The notebook leaves them on its site until they are needed."""
    if not in_browser():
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
