"""Compiles what the notebook imports as it starts, since that is most of what starting costs.

Runs on Pyodide, whose bytecode it must write: `sampan run precompile.py KERNEL_MODULE FOLDER`.
"""

import gzip
import json
import marshal
import shutil
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo
from zipimport import zipimporter

import sampan

#: PEP 552's flags for bytecode that is trusted without a look at its source.
_UNCHECKED_HASH = (1).to_bytes(4, "little")


def bytecode(source: bytes, path: str) -> bytes:
    code = compile(source, path, "exec", dont_inherit=True)
    return MAGIC_NUMBER + _UNCHECKED_HASH + source_hash(source) + marshal.dumps(code)


def write_standard_library(target: Path) -> None:
    """Pyodide's archive, with bytecode beside the source of each module imported so far."""
    specs = (getattr(module, "__spec__", None) for module in list(sys.modules.values()))
    zipped = {s.origin: s.loader for s in specs if s and isinstance(s.loader, zipimporter)}
    (original,) = {loader.archive for loader in zipped.values()}
    shutil.copyfile(original, target)
    with ZipFile(target, "a") as archive:
        for path in sorted(zipped):
            name = path.removeprefix(f"{original}/")
            # A ZipInfo has a fixed date, so the archive's hash changes only with its contents.
            archive.writestr(ZipInfo(f"{name}c"), bytecode(archive.read(name), path), ZIP_DEFLATED)


def write_package(target: Path) -> None:
    """A line of JSON with each file's name and size, and then the files, all in one gzip."""
    root = Path(sampan.__file__).parent
    paths = sorted(root.rglob("*.py"))
    files = {str(path.relative_to(root)): path.read_bytes() for path in paths}
    files |= {cache_from_source(name): bytecode(text, name) for name, text in files.items()}
    files |= {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*.txt")}
    index = json.dumps([(name, len(contents)) for name, contents in files.items()])
    target.write_bytes(
        gzip.compress(b"".join([f"{index}\n".encode(), *files.values()]), 6, mtime=0)
    )


if __name__ == "__main__":
    kernel_module, folder = sys.argv[1:]
    import_module(kernel_module)
    repr(sampan.to_tensor([1.0, 2.0]))
    write_standard_library(Path(folder, "python_stdlib.zip"))
    write_package(Path(folder, "sampan.bin"))
