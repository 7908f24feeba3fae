"""Downloads, from a server on loopback. tests/cli has those of Pyodide, which has no sockets."""

import hashlib
import io
import os
import sys
import tarfile
import unittest
import zipfile
from pathlib import Path

from data_case import DataCase, idx, tar_of

from sampan.utils import download
from sampan.utils._archive import unpack
from sampan.vision.datasets import MNIST

BODY = bytes(range(256)) * 999


def md5(contents):
    return hashlib.md5(contents).hexdigest()


class Served(DataCase):
    """A test with a server, which has `files` and lists what it was `asked`."""

    def setUp(self):
        from http.server import BaseHTTPRequestHandler, HTTPServer
        from threading import Thread

        super().setUp()
        files, asked = self.files, self.asked = {"/a.bin": BODY, "/cut.bin": BODY}, []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                asked.append(path := self.path.partition("?")[0])
                if path not in files:
                    return self.send_error(404)
                self.send_response(200)
                self.send_header("Content-Length", len(files[path]))
                self.end_headers()
                self.wfile.write(files[path][: 1000 if path == "/cut.bin" else None])

            def log_message(self, *args):
                pass

        server = HTTPServer(("127.0.0.1", 0), Handler)
        Thread(target=server.serve_forever, args=(0.01,)).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.site = f"http://127.0.0.1:{server.server_port}"
        self.patch(MNIST, "URL_PREFIX", f"{self.site}/")
        os.environ.update(SAMPAN_OFFLINE="0", no_proxy="*")


@unittest.skipUnless(sys.platform != "emscripten", "needs sockets")
class Downloads(Served):
    def test_a_file_comes_once_with_a_bar(self):
        for _ in range(2):
            path = download.get_weights_path_from_url(f"{self.site}/a.bin?v=1", md5(BODY))
        self.assertEqual(Path(path), self.cache / "weights/a.bin")
        self.assertEqual(Path(path).read_bytes(), BODY)
        self.assertEqual(self.asked, ["/a.bin"])
        self.assertRegex(self.said(), r"\rDownloading a.bin \[=+\] 100% of 0.3 MB\n$")

    def test_a_damaged_copy_is_replaced(self):
        self.write("a.bin", b"damaged")
        download.get_path_from_url(f"{self.site}/a.bin", self.data, md5(BODY))
        self.assertEqual((self.data / "a.bin").read_bytes(), BODY)

    def test_a_broken_download_leaves_nothing(self):
        for name, wanted, cause in (
            ("a.bin", md5(b""), "MD5 hash should be"),
            ("cut.bin", None, "broke off after 1000 of"),
            ("none.bin", None, "404"),
        ):
            with self.assertRaisesRegex(RuntimeError, cause):
                download.get_path_from_url(f"{self.site}/{name}", self.data, wanted)
            self.assertEqual(os.listdir(self.data), [])

    def test_offline_nothing_is_asked(self):
        os.environ["SAMPAN_OFFLINE"] = "1"
        with self.assertRaisesRegex(RuntimeError, "SAMPAN_OFFLINE"):
            download.get_path_from_url(f"{self.site}/a.bin", self.data)
        self.assertEqual(self.asked, [])

    def test_an_archive_is_unpacked(self):
        self.files["/b.tgz"] = tar_of({"top/x": b"1"})
        path = download.get_path_from_url(f"{self.site}/b.tgz", self.data)
        self.assertEqual(Path(path, "x").read_bytes(), b"1")

    def serve_digits(self):
        for name, kind, contents in (
            ("images-idx3", "IMAGE", idx([2, 1, 1], [5, 6])),
            ("labels-idx1", "LABEL", idx([2], [3, 4])),
        ):
            self.files[f"/train-{name}-ubyte.gz"] = contents
            self.patch(MNIST, f"TRAIN_{kind}_MD5", md5(contents))

    def test_a_data_set_is_downloaded_and_then_cached(self):
        self.serve_digits()
        self.assertEqual([len(MNIST()), len(MNIST(download=False))], [2, 2])
        self.assertEqual(len(self.asked), 2)
        self.assertNotIn("sample", self.said())

    def test_the_full_training_set_never_follows_the_samples_test_part(self):
        self.serve_digits()
        self.assertEqual([len(MNIST(mode="test")), len(MNIST())], [1000, 4000])
        self.assertIn("404", self.said())


class Archives(DataCase):
    def zip_of(self, files):
        with zipfile.ZipFile(self.data / "a.zip", "w") as zipped:
            for name, contents in files.items():
                zipped.writestr(name, contents)
        return self.data / "a.zip"

    def test_the_result_is_the_one_thing_inside_or_a_folder(self):
        self.assertEqual(unpack(self.zip_of({"x": b"1"})), self.data / "x")
        self.assertEqual(unpack(self.zip_of({"v1.0/x": b"", "v1.0/y": b""})), self.data / "v1.0")
        self.assertEqual(sorted(os.listdir(unpack(self.zip_of({"x": b"", "y": b""})))), ["x", "y"])
        self.assertEqual(unpack(self.write("zeros", bytes(2048))), self.data / "zeros")

    def test_nothing_lands_outside(self):
        for name in ("../out", "in/../../out", "..\\out", str(self.cache / "out")):
            files = {"first": b"", name: b""}
            for archive in (self.zip_of(files), self.write("a.tar", tar_of(files))):
                with self.assertRaisesRegex(ValueError, "would land outside"):
                    unpack(archive)
        self.assertEqual(sorted(p.name for p in self.data.parent.rglob("*.*")), ["a.tar", "a.zip"])
        self.assertEqual(list(self.data.parent.rglob("out")), [])

    def test_links_are_left_out(self):
        with tarfile.open(self.data / "a.tar", "w") as tar:
            link = tarfile.TarInfo("top/link")
            link.type, link.linkname = tarfile.SYMTYPE, ".."
            tar.addfile(link)
            tar.addfile(tarfile.TarInfo("top/file"), io.BytesIO())
        with self.assertWarnsRegex(UserWarning, "top/link"):
            self.assertEqual(os.listdir(unpack(self.data / "a.tar")), ["file"])
