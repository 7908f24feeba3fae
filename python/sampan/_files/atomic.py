"""Writes a file whole or not at all.

The bytes go to a draft, which is renamed once it is whole. On Linux the draft has no name until
then, so a killed process leaves nothing. Elsewhere the next save in the folder removes it. A writer
locks its draft to show that it is alive, as core/src/files/atomic_write.cpp does.
"""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import IO

_DRAFT = re.compile(r"\.[0-9a-f]+\.saving")
#: Keeps a save quick in a folder of very many files.
_MAX_SCANNED = 4096


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A new file that takes the place of `path` once the block has ended well."""
    if not os.path.basename(path):
        raise ValueError(f"save: the path must end in a file's name, got {os.fspath(path)!r}")
    if os.path.exists(path) and not os.path.isfile(path):
        # A device or a pipe must stay what it is, and a folder is refused.
        with open(path, "wb") as file:
            yield file
        return
    # Resolved, so that a link keeps pointing at the file.
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    os.makedirs(folder, exist_ok=True)
    _remove_abandoned_drafts(folder)
    draft = os.path.join(folder, f".{os.urandom(8).hex()}.saving")
    try:
        with _open_unnamed(folder) or open(draft, "x+b") as opened:
            _lock(opened, exclusive=True)
            yield opened
            _sync(opened)
            while not os.path.exists(draft):
                _give_name(opened, draft)
            with suppress(OSError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.remove(draft)
        raise


def _open_unnamed(folder: str) -> IO[bytes] | None:
    try:
        return open(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "r+b")
    except (AttributeError, OSError):
        return None


def _give_name(file: IO[bytes], draft: str) -> None:
    """Where there are no locks, this also brings back a draft that another save has removed."""
    try:
        # Only with a descriptor does Python have the link in /proc followed.
        os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
    except (AttributeError, NotImplementedError, OSError):
        file.seek(0)
        with open(draft, "xb") as copy:
            while piece := file.read(1 << 20):
                copy.write(piece)
            _sync(copy)


def _sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def _lock(file: IO[bytes], exclusive: bool) -> bool:
    """False if a writer holds the file. Pyodide and some file systems have no locks."""
    try:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH | fcntl.LOCK_NB)
    except (ImportError, OSError) as error:
        return not isinstance(error, BlockingIOError)
    return True


def _remove_abandoned_drafts(folder: str) -> None:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in islice(entries, _MAX_SCANNED):
            if _DRAFT.fullmatch(entry.name) and entry.is_file():
                with suppress(OSError), open(entry.path, "rb") as file:
                    if _lock(file, exclusive=False):
                        os.remove(entry.path)
