"""Saves what real Paddle and PyTorch print for each file in programs/, beside that file.

npm run record -- programs [NAME…]
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

PROGRAMS = Path(__file__).resolve().parent / "programs"

for path in [PROGRAMS / f"{name}.py" for name in sys.argv[1:]] or sorted(PROGRAMS.glob("*.py")):
    with TemporaryDirectory() as folder:
        printed = subprocess.check_output([sys.executable, "-I", "-Wignore", path], cwd=folder)
    path.with_suffix(".out").write_bytes(printed)
