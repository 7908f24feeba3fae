"""A test with a SAMPAN_DATA and a cache of its own, which downloads nothing."""

import io
import os
import struct
import sys
import tarfile
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from sampan.vision.datasets import MNIST


def idx(shape, elements):
    return struct.pack(f">HBB{len(shape)}I", 0, 8, len(shape), *shape) + bytes(elements)


def tar_of(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as tar:
        for name, contents in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(contents)
            tar.addfile(member, io.BytesIO(contents))
    return buffer.getvalue()


class DataCase(unittest.TestCase):
    def setUp(self):
        folder = TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.data, self.cache = Path(folder.name, "data"), Path(folder.name, "cache")
        self.data.mkdir()
        places = {"SAMPAN_DATA": str(self.data), "SAMPAN_CACHE": str(self.cache)}
        self.start(mock.patch.dict(os.environ, places, SAMPAN_OFFLINE="1"))
        self.patch(MNIST, "_sample_because", None)
        self.said = self.patch(sys, "stderr", io.StringIO()).getvalue

    def start(self, patcher):
        self.addCleanup(patcher.stop)
        return patcher.start()

    def patch(self, owner, name, value):
        return self.start(mock.patch.object(owner, name, value))

    def write(self, name, contents):
        path = self.data / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
        return path
