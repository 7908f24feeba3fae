"""Runs in Pyodide. Adds to each wheel in /wheels the bytecode of what the usual imports load."""

import os
import py_compile
import site
import sys
from importlib import import_module, invalidate_caches
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

USUAL = [
    *("numpy.random", "numpy.ma", "pandas", "pandas.io.formats.html", "requests", "tqdm.auto"),
    *("PIL.PngImagePlugin", "PIL.JpegImagePlugin", "IPython.core.interactiveshell"),
    *("matplotlib.pyplot", "matplotlib.backends.backend_svg", "matplotlib_inline.backend_inline"),
]

packages = site.getsitepackages()[0]
wheels = sorted(Path("/wheels").glob("*.whl"))
for wheel in wheels:
    with ZipFile(wheel) as archive:
        archive.extractall(packages)
invalidate_caches()

os.environ["MPLBACKEND"] = "agg"
for name in USUAL:
    import_module(name)
loaded = {getattr(module, "__file__", None) for module in list(sys.modules.values())}

for wheel in wheels:
    with ZipFile(wheel, "a") as archive:
        for name in archive.namelist():
            if name.endswith(".py") and (source := f"{packages}/{name}") in loaded:
                mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
                compiled = Path(
                    str(py_compile.compile(source, doraise=True, invalidation_mode=mode))
                )
                # A ZipInfo has a fixed date, so the wheel's hash changes only with its contents.
                entry = ZipInfo(str(compiled.relative_to(packages)))
                archive.writestr(entry, compiled.read_bytes(), ZIP_DEFLATED, 9)
