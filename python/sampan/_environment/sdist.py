"""Builds a wheel for a package in pure Python that publishes only its source, as jieba does."""

import os
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from io import StringIO
from pathlib import Path

from sampan._environment.wheels import UnavailableError


def build_wheel(archive: Path) -> Path:
    """The wheel is put beside the archive. With no processes, setuptools runs in this Python."""
    backend = import_module("setuptools.build_meta").__legacy__
    folder, argv = os.getcwd(), sys.argv
    try:
        shutil.unpack_archive(archive, archive.parent / "source")
        (source,) = (archive.parent / "source").iterdir()
        os.chdir(source)
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            return archive.with_name(backend.build_wheel(archive.parent))
    except (Exception, SystemExit) as error:
        problem = f"{archive.name} has no wheel, and does not build on WebAssembly: {error}"
        raise UnavailableError(problem) from None
    finally:
        os.chdir(folder)
        sys.argv = argv
