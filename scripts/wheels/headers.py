"""Gives the running Python's NumPy the C headers of a wheel for Pyodide, the one argument."""

import sys
import sysconfig
from zipfile import ZipFile

with ZipFile(sys.argv[1]) as wheel:
    headers = [name for name in wheel.namelist() if name.startswith("numpy/_core/include/")]
    wheel.extractall(sysconfig.get_path("platlib"), headers)
