import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO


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
    draft = os.path.join(folder, f".{os.urandom(8).hex()}.saving")
    try:
        with open(draft, "xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.remove(draft)
        raise
