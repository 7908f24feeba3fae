"""Makes the running Python, a disposable one, build extension modules for Pyodide.

npm's Pyodide ships no C headers. They equal those of the same CPython release but for pyconfig.h,
whose values survive in the sysconfig data of its standard library, the one argument.
"""

import importlib
import re
import sys
import sysconfig
from pathlib import Path

sys.path.append(sys.argv[1])
target = importlib.import_module("_sysconfigdata__emscripten_wasm32-emscripten").build_time_vars


def replace(path: Path, text: str) -> None:
    path.unlink()  # It may be a hard link into conda's package cache.
    path.write_text(text)


def define(line: re.Match[str]) -> str:
    name = line[1] or line[2]
    return f"#define {name} {target[name]}" if target.get(name) else f"/* #undef {name} */"


header = Path(sysconfig.get_config_h_filename())
setting = re.compile(r"^#define ([A-Z]\w+) .*|^/\* #undef ([A-Z]\w+) \*/", re.MULTILINE)
replace(header, setting.sub(define, header.read_text()))

naming = {name: target[name] for name in ("EXT_SUFFIX", "SOABI")}
for data in Path(sysconfig.get_path("stdlib")).glob("_sysconfigdata_*.py"):
    replace(data, f"{data.read_text()}\nbuild_time_vars.update({naming})\n")
