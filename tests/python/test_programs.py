"""Each file in programs/ must print what real Paddle or PyTorch printed for it."""

import unittest
from pathlib import Path

from program_runner import differences


class Programs(unittest.TestCase):
    pass


def check(path):
    def test(self):
        if found := differences(path):
            self.fail("\n" + "\n".join(found[:20]))

    return test


for path in (Path(__file__).resolve().parent / "programs").glob("*.py"):
    setattr(Programs, f"test_{path.stem}", check(path))
