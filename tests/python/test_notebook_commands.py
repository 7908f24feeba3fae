"""The shell commands of WebAssembly. What they should do is what GNU's do."""

import os
import tarfile
import tempfile
import unittest
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from io import BytesIO, StringIO
from pathlib import Path
from unittest.mock import patch

from sampan._cells.commands.line import run_line
from sampan._cells.commands.registry import UsageError


class Commands(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        Path("d/e").mkdir(parents=True)
        Path("d/e/数 据.txt").write_text("1\n2\n3\n")
        Path("a.txt").write_text("a\n")

    def result(self, line):
        with redirect_stdout(StringIO()) as stdout, redirect_stderr(StringIO()) as stderr:
            return run_line(line), stdout.getvalue(), stderr.getvalue()

    def printed(self, line):
        status, stdout, stderr = self.result(line)
        self.assertEqual((status, stderr), (0, ""), line)
        return stdout

    def failure(self, line):
        status, _, stderr = self.result(line)
        self.assertNotEqual(status, 0, line)
        return stderr

    def test_words(self):
        for line, text in (
            ("""echo a  'b  $c' "d\\"" e\\ f -x # g""", 'a b  $c d" e f -x\n'),
            ("echo *.txt '*.txt' *.none d/*/", "a.txt *.txt *.none d/e/\n"),
            ('export A=1 && echo "$A" ${A}2', "1 12\n"),
            ("echo -n a; echo -e 'b\\t好'", "ab\t好\n"),
            ("cat none 2>/dev/null && echo a || echo b", "b\n"),
            ("echo a > f && echo b >> f\ncat f", "a\nb\n"),
            ("cd d && ls", "e\n"),
            ("pwd", f"{os.getcwd()}\n"),
        ):
            self.assertEqual(self.printed(line), text, line)
        self.assertNotIn("A", os.environ)
        self.assertIn("A is not set", self.failure("echo $A/*"))

    def test_what_is_unknown_is_named(self):
        for line, words in (
            ("git clone x > a.txt", "`git`"),
            ("ls -Z", "`-Z`"),
            ("rm -ri d", "i"),
            ("rm a.txt; ls | xargs rm", "pipes only"),
            ("echo `ls`", "`"),
            ("echo 'a", "not closed"),
            ("ls &", "`&`"),
            ("python -i a.py", "`-i`"),
        ):
            self.assertRaisesRegex(UsageError, words, self.result, line)
        self.assertEqual(self.printed("cat a.txt; ls d"), "a\ne\n")

    def test_pipes(self):
        for line, text in (
            ("cat d/e/* | head -2 | tail -n 1", "2\n"),
            ("ls | wc -l; wc -l a.txt", "2\n1 a.txt\n"),
            (r"cat d/e/* | grep '1\|3'", "1\n3\n"),
            ("cat d/e/* | grep -vE '1|3'", "2\n"),
            ("echo 'A+B' | grep -i a+b", "A+B\n"),
            ("ls | grep none && echo a | cat || echo b", "b\n"),
            ("cat none 2>&1 | grep -F none", "cat: none: No such file or directory\n"),
        ):
            self.assertEqual(self.printed(line), text, line)

    def test_listings(self):
        self.printed("touch .hidden")
        self.assertEqual(self.printed("ls -F"), "a.txt\nd/\n")
        self.assertEqual(self.printed("ls -a1"), ".hidden\na.txt\nd\n")
        self.assertRegex(self.printed("ls -lh a.txt"), r"^-rw\S+ +2 .* a.txt\n")
        self.assertEqual(self.printed("head -2 d/e/*; tail -n 1 d/e/*"), "1\n2\n3\n")
        tree = ".\n├── a.txt\n└── d\n    └── e\n\n2 directories, 1 files\n"
        self.assertEqual(self.printed("tree -L 2"), tree)
        self.assertEqual(self.failure("ls none"), "ls: none: No such file or directory\n")

    def test_files(self):
        self.printed("mkdir -p x/y d && cp -r d a.txt x/ && cp -r d/. z && mv a.txt x/y/b.txt")
        self.printed("rm -rf d none")
        files = sorted(str(path) for path in Path().rglob("*.txt"))
        self.assertEqual(files, ["x/a.txt", "x/d/e/数 据.txt", "x/y/b.txt", "z/e/数 据.txt"])
        for line in ("rm x", "rm -rf .", "cp x w", "cp -r x x/y", "mv x/a.txt w/", "mkdir x new"):
            self.failure(line)
        self.assertEqual(self.printed("ls . x"), ".:\nnew\nx\nz\nx:\na.txt\nd\ny\n")

    def test_unzip(self):
        with zipfile.ZipFile("a.zip", "w") as archive:
            for name in ("a.txt", "../up.txt", "GBKK"):
                archive.writestr(name, "new")
        Path("a.zip").write_bytes(Path("a.zip").read_bytes().replace(b"GBKK", "数据".encode("gbk")))
        self.assertEqual(self.printed("unzip -qq a -d out && ls out"), "a.txt\nup.txt\n数据\n")
        self.assertIn("-o overwrites", self.failure("unzip a.zip"))
        self.assertEqual(self.printed("cat a.txt; unzip -oq a.zip a.txt; cat a.txt"), "a\nnew")
        self.assertIn("not a zip file", self.failure("unzip a.txt"))

    def test_tar(self):
        self.printed("tar czf d.tgz d && mkdir out && tar -zxf d.tgz -C out --strip-components=1")
        self.assertEqual(Path("out/e/数 据.txt").read_text(), "1\n2\n3\n")
        self.failure("tar czf d.tgz none")
        self.assertEqual(self.printed("tar -tf d.tgz"), "d/\nd/e/\nd/e/数 据.txt\n")
        with tarfile.open("up.tar", "w") as archive:
            archive.addfile(tarfile.TarInfo("../up"), BytesIO())
        self.assertIn("outside", self.failure("tar xf up.tar -C out"))

    def test_downloads(self):
        def transfer(url, receive):
            receive(b"new", 0)
            if "broken" in url:
                raise OSError("cut off")

        with patch("sampan._cells.commands.downloads.transfer", transfer):
            self.printed("wget -q 'https://h.test/a.txt?v=1' && wget -q -P p h.test/%E6%95%B0")
            self.printed("curl -sSL -o b https://h.test/x && curl h.test/x > c")
            self.assertIn("cut off", self.failure("wget -O a.txt https://h.test/broken"))
        self.assertEqual(self.printed("cat a.txt a.txt.1 p/数 b c"), "a\n" + "new" * 4)

    def test_python(self):
        Path("d/main.py").write_text(
            "import os, sys, beside\nprint(__name__, sys.argv[1:], beside.n, os.environ['A'])"
        )
        for n in (1, 22):
            Path("d/beside.py").write_text(f"n = {n}")
            self.assertEqual(self.printed("A=b python3 d/main.py -x"), f"__main__ ['-x'] {n} b\n")
        self.assertEqual(self.result("python -c 'raise SystemExit(3)'")[0], 3)
        self.assertIn("ZeroDivisionError", self.failure("python -c 1/0"))
        self.assertIn("no NVIDIA driver", self.failure("nvidia-smi"))
