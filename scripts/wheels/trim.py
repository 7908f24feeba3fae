"""Rewrites a wheel without its tests, type stubs and static libraries.

The arguments are the wheel, and in JSON a line to take out of each of some of its files.
"""

import json
import re
import sys
from zipfile import ZIP_DEFLATED, ZipFile

UNUSED = re.compile(r"/tests/|/_examples/|(_tests|_simd)\..*\.so$|\.(pyi|a)$")
# numpy.testing imports this one, so Meson's own way to leave the tests out would break it.
NEEDED = "numpy/_core/tests/_natype.py"


def keeps(name: str) -> bool:
    return name == NEEDED or not UNUSED.search(name)


with ZipFile(sys.argv[1]) as wheel:
    files = {name: wheel.read(name) for name in wheel.namelist() if keeps(name)}

for name, line in json.loads(sys.argv[2]).items():
    before, after = files[name].split(line.encode())
    files[name] = before + after

with ZipFile(sys.argv[1], "w", ZIP_DEFLATED, compresslevel=9) as wheel:
    for name, data in files.items():
        if name.endswith(".dist-info/RECORD"):
            rows = data.decode().splitlines(keepends=True)
            data = "".join(row for row in rows if keeps(row.split(",")[0])).encode()
        wheel.writestr(name, data)
