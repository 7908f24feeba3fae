"""Cells under the real IPython. tests/browser/display.test.js has the page's side."""

import base64
import os
import sys
import tempfile
import unittest
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from unittest.mock import Mock, call, patch

from notebook_case import NotebookCase

from sampan._cells.commands.line import COMMANDS
from sampan._notebook.bundles import PICTURE


class IPythonCase(NotebookCase):
    def setUp(self):
        super().setUp()
        self.cell("_ = 'mine'\nget_ipython();")
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def printed(self, source):
        with redirect_stdout(StringIO()) as stdout:
            self.cell(source)
        return stdout.getvalue()


class Displays(IPythonCase):
    def test_the_shell_leaves_variables_alone(self):
        self.assertEqual(self.text("_"), "'mine'")
        self.assertEqual(self.printed("%who").split(), ["paddle"])

    def test_display_objects(self):
        self.cell("from IPython.display import *")
        for source, media, form in (
            ("HTML('<b>a</b>')", "text/html", "<b>a</b>"),
            ("Markdown('*a*')", "text/markdown", "*a*"),
            ("Math('a')", "text/latex", r"$\displaystyle a$"),
            ("Image(b'\\x89PNG\\r\\n\\x1a\\n')", "image/png", "iVBORw0KGgo="),
            ("JSON({'a': [1]})", "application/json", {"a": [1]}),
        ):
            self.assertEqual(self.cell(source)[media], form)
        self.cell("display(1); clear_output(); display({'text/html': 'a'}, raw=True)")
        self.assertEqual(self.shown, [({"text/html": "a"}, None)])

    def test_a_tensor_keeps_its_picture(self):
        self.cell("import IPython\nIPython.display.display(paddle.ones([2]))")
        self.assertEqual(self.shown[0][0][PICTURE]["grid"]["values"], [1, 1])

    def test_a_form_that_fails_leaves_the_others(self):
        self.cell("class A:\n    def __repr__(self): return 'a'\n    def _repr_html_(self): 1 / 0")
        with redirect_stderr(StringIO()) as stderr:
            self.assertEqual(self.cell("A()"), {"text/plain": "a"})
        self.assertIn("ZeroDivisionError", stderr.getvalue())

    def test_every_expression_can_show(self):
        self.cell("%config InteractiveShell.ast_node_interactivity = 'all'")
        self.assertEqual(self.text("1\n2;\n3"), "3")
        self.assertEqual(self.shown, [({"text/plain": "1"}, None)])


class Magics(IPythonCase):
    def test_help(self):
        self.cell("len?")
        self.assertIn(len.__doc__, self.shown[0][0]["text/plain"])
        self.cell("def f():\n    return 12345\nf??")
        self.assertIn("12345", self.shown[0][0]["text/plain"])

    def test_timing(self):
        self.assertIn("Wall time", self.printed("def f(n):\n    %time n + 1\nf(1)"))
        self.assertIn("2 loops each", self.printed("%%timeit -n2 -r1\n1 + 1"))

    def test_an_error_ends_the_cell_at_its_line(self):
        for line, name in (("%time 1 / 0", "ZeroDivisionError"), ("%nothing", "UsageError")):
            error = self.error(f"\n%pwd \\\n\n{line}\nran = True")
            self.assertEqual((error["name"], error["line"]), (name, 4))
            self.assertNotIn("interactiveshell", error["text"])
        self.assertNotIn("ran", self.variables)
        self.assertEqual(self.error("next(iter([]))")["name"], "StopIteration")

    def test_capture(self):
        self.assertEqual(self.printed("%%capture out\nprint(1)\ndisplay(2)\n3"), "")
        self.assertEqual(self.shown, [])
        self.assertEqual(self.text("out.stdout, len(out.outputs)"), r"('1\n', 2)")

    def test_files(self):
        module = '"""\n>>> 好\n"""\nname = __name__\n'
        self.printed("import os\nos.mkdir('a')\n%cd a")
        self.printed(f"%%writefile b.py\n{module}")
        self.assertEqual(Path("../a/b.py").read_text("utf-8"), module)
        self.assertEqual(self.text("%run b.py\nname"), "'__main__'")
        self.assertEqual(self.text("pwd"), repr(os.getcwd()))

    def test_shell_commands(self):
        self.cell("def make(name):\n    !mkdir {name} {name}2\nmake('a')")
        self.assertEqual(self.text("names = !ls -d a*\nnames.s"), "'a a2'")
        self.assertEqual(self.printed("n = 2\n!cd a && echo $n").strip(), "2")
        self.assertTrue(Path("a").is_dir())

    def test_pip_gets_variables_and_never_a_real_shell(self):
        with patch.dict(COMMANDS, pip=(pip := Mock(return_value=None))):
            self.cell("import sys\nn = 'a'\n%pip install {n}\n!{sys.executable} -m pip install $n")
        self.assertEqual(pip.call_args_list, [call(["install", "a"])] * 2)

    def test_an_extension_that_is_missing_is_a_note(self):
        with redirect_stderr(StringIO()) as stderr:
            self.assertEqual(self.text("%load_ext no_such_extension\n6"), "6")
        self.assertIn("did nothing", stderr.getvalue())


@unittest.skipIf(sys.platform == "emscripten", "the browser's tests draw on WebAssembly")
class Figures(IPythonCase):
    def test_each_figure_shows_once_and_is_closed(self):
        self.cell("import matplotlib.pyplot as plt\n%matplotlib inline")
        self.cell("%config InlineBackend.figure_formats = ['png', 'svg']")
        for source, displays, is_value in (
            ("plt.plot([1, 2]); plt.show()", 1, False),
            ("plt.plot([1, 2]); plt.figure(); plt.imshow(paddle.eye(2));", 2, False),
            ("figure, axes = plt.subplots()\nfigure", 0, True),
            ("figure, axes = plt.subplots()\nfigure.show()", 1, False),
            ("plt.plot([1, 2]); 1 / 0", 1, False),
        ):
            value = self.outcome(source).get("value")
            self.assertEqual((len(self.shown), value is not None), (displays, is_value), source)
            for bundle in [value] if value else [bundle for bundle, _ in self.shown]:
                self.assertEqual(base64.b64decode(bundle["image/png"])[1:4], b"PNG")
                self.assertIn("<svg", bundle["image/svg+xml"])
            self.assertEqual(self.text("plt.get_fignums()"), "[]")
