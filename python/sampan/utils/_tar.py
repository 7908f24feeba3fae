import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from re import Match, search


def members(owner: str, archive: str | Path, pattern: str) -> Iterator[tuple[Match[str], bytes]]:
    """The files of a tar archive whose names match, read in one pass and never unpacked."""
    with open(archive, "rb") as file:
        try:
            with tarfile.open(fileobj=file) as tar:
                for member in tar:
                    if member.isfile() and (found := search(pattern, member.name)):
                        contents = tar.extractfile(member)
                        assert contents is not None
                        yield found, contents.read()
        except (tarfile.TarError, EOFError, OSError, zlib.error) as error:
            cause = str(error).partition(":")[0]
            raise ValueError(f"{owner}: {archive} is not a whole tar archive: {cause}") from None
