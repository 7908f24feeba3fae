"""Unpacks archives that nobody vouches for: plain files only, and none outside the folder."""

import shutil
import tarfile
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any


def unpack(file: Path) -> Path:
    """What an archive holds, unpacked beside it. Any other file stands for itself."""
    if tarfile.is_tarfile(file):
        with tarfile.open(file) as tar:
            if others := [m.name for m in tar if not (m.isfile() or m.isdir())]:
                warnings.warn(f"{file}: links and devices are left out: {others}", stacklevel=3)
            return _write(file, {m.name: m for m in tar if m.isfile()}, tar.extractfile)
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as zipped:
            members = {m.filename: m for m in zipped.infolist() if not m.is_dir()}
            return _write(file, members, zipped.open)
    return file


def _write(archive: Path, members: dict[str, Any], open_member: Callable[[Any], Any]) -> Path:
    if not members:
        return archive
    tops = {top for name in members for top in PurePosixPath(name).parts[:1]}
    # One file or folder needs no folder around it, unless it would replace the archive.
    is_single = len(tops) == 1 and archive.name not in tops
    folder = archive.parent
    if not is_single:
        folder /= archive.stem if archive.suffix else f"{archive.name}.unpacked"
    for name in members:
        path = PureWindowsPath(name)  # It knows both kinds of separator.
        is_inside = folder.resolve() in (folder / name).resolve().parents
        if path.anchor or ".." in path.parts or not is_inside:
            raise ValueError(f"{archive} is not unpacked: {name!r} would land outside {folder}")
    for name, member in members.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with open_member(member) as source, open(folder / name, "wb") as target:
            shutil.copyfileobj(source, target)
    return folder / tops.pop() if is_single else folder
