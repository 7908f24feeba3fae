"""Code as people paste it."""

import os
import random
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from unittest.mock import Mock, call, patch

import numpy as np
from notebook_case import NotebookCase

from sampan._cells.commands.line import COMMANDS

# Escapes, since these are hard to tell from their plain twins.
LEFT, RIGHT, COMMA, OPEN, CLOSE = "\u201c\u201d\uff0c\uff08\uff09"


class Prompts(NotebookCase):
    def setUp(self):
        super().setUp()
        # None of this needs it.
        self.addCleanup(
            sys.modules.update, {k: v for k, v in sys.modules.items() if k == "IPython"}
        )
        self.addCleanup(sys.modules.pop, "IPython")
        sys.modules["IPython"] = None

    def test_forms(self):
        for source in (
            ">>> x = 2\n>>> x\n2\n>>> x * 3\n6",
            "    >>> def f():\n    ...     return 6\n    ...\n    >>> f()\n    6\n",
            ">>> x = 2\nTensor(shape=[2],\n   [[1, it's\n\n   ...,\n   [2]])\n>>> (x *\n... 3)",
            ">>> max(1,\n        6)\n6",
            ">>> for x in [6]:\n\u2026     pass\n>>> x",
            "x = 2\n>>> x * 3\r\n6\r\n",
            ">>> x = 2\n>>> x\n2\n\nx * 3",
            ">>> 6\nTensor(shape=[1],\n\n  place=1)\n\nTensor(shape=[1])",
            "In [1]: x = 2\n\nIn [2]: if x:\n   ...:     y = 3\n   ...:\nOut[2]: 5\nIn [3]: x * y",
            "In [ ]:\nx = 2\nx\nOut[1]:\n2\nIn [2]:\nx * 3",
            "In [1]: x = 2\n\n        if x:\n            x *= 3\n        x\nOut[1]: 6",
            "# note\n    x = (2 *\n3)\n\n    if x:\n        pass\n    x",
            "\tx = 6\n\tx",
            "%matplotlib inline\n%config A.b = 'c'\n%load_ext autoreload\n%autoreload 2\n6",
            "if True:\n    %matplotlib inline\n6",
            "get_ipython().run_line_magic('matplotlib', 'inline')\n6",
            "```python\n2 * 3\n```\n",
            "```pycon\n>>> 2 * 3\n6\n```",
            "2 * 3\nOut[1]: 6",
            "6\n" + "\u2014" * 16 + f"\n版权声明{COMMA}某人\n原文链接{COMMA}https://example.org",
            "(20\n% 7)",
            "20 \\\n%7",
            "6 * (1\n!= 2)",
            "pip = 6\npip",
        ):
            self.assertEqual(self.text(source), "6", source)

    def test_code_without_a_prompt_is_not_taken_for_output(self):
        for source in (
            ">>> x = 2\ny = int(x * 3)\ny",
            ">>> x = 2\n>>> x\n2\nfor _ in [1]:\n    x *= 3\n>>> x",
            ">>> import math\nfrom math import factorial\n>>> factorial(3)",
        ):
            self.assertEqual(self.text(source), "6", source)

    def test_arithmetic_below_a_prompt_is_code(self):
        for line in ("x = x + 4", "x += 4", "x = 3*x"):
            self.assertEqual(self.text(f">>> x = 2\n{line}\nx"), "6", line)

    def test_a_body_needs_no_dots(self):
        for source in (
            ">>> def f(v):\n    return v * 3\n>>> f(2)\n6",
            ">>> def f(v):  # triples\n        v *= 3\n\n        return v\n\n>>> f(2)",
            "  >>> def f(v):\n      if v:\n          return 6\n  >>> f(2)",
            ">>> if False:\n    x = 1\nelse:\n    x = 6\n>>> x",
            ">>> if False:\n        x = 1\n    else:\n        x = 6\n>>> x",
            ">>> for x in [6]:\n\ty = x\nprinted\n    and more\n>>> y",
        ):
            self.assertEqual(self.text(source), "6", source)

    def test_a_paste_becomes_plain_code(self):
        for pasted, plain in (
            (">>> x = 2\n>>> x\n2\n", "x = 2\ndisplay(x)\n# 2\n"),
            ("  >>> print('é')\n  é\n  >>> 'é', 1  # c", "print('é')\n# é\ndisplay('é', 1)  # c"),
            (">>> for i in x:\n...     i\n...\n1", "for i in x:\n    display(i)\n\n# 1"),
            (">>> def f():\n...     g()", "def f():\n    g()"),
            (">>> max(1,\n...     2)\n# 2", "display(max(1,\n    2))\n# 2"),
            (">>> %matplotlib inline\n>>> 1", "%matplotlib inline\ndisplay(1)"),
            ("In [1]:\nx\nOut[1]:\n2", "\ndisplay(x)\n# Out[1]:\n# 2"),
            ('    """\n    >>> f()\n    """', None),
        ):
            self.assertEqual(self.ask("transcribed", pasted), plain, pasted)

    def test_each_expression_shows_its_value(self):
        self.assertEqual(self.text(">>> 1 + 1\n2\n>>> [].sort()\n>>> 'a'\n>>> 3"), "3")
        self.assertEqual([bundle["text/plain"] for bundle, _ in self.shown], ["2", "'a'"])

    def test_output_that_looks_like_code_does_not_run(self):
        for output in ("x = 0.5", "x = tensor([1])", "x = torch.Size([2])", "for all, see above"):
            self.assertEqual(self.text(f">>> x = 6\n{output}\n>>> x\n{output}"), "6", output)

    def test_lines_keep_their_numbers(self):
        error = self.error("  >>> x = 1\n  1\n\n  >>> %matplotlib inline\n  >>> x / 0")
        self.assertEqual((error["name"], error["line"]), ("ZeroDivisionError", 5))
        self.assertEqual(self.error("  x = 1\ny = 2")["name"], "IndentationError")

    def test_strings_are_never_touched(self):
        pieces = (">>> a", "... b", "  c", "", "%ls", "!pip install d", "In [1]: e", "#'(", LEFT)
        pieces += ("```", "get_ipython().system('ls')", "Out[1]: f")
        generator = random.Random(0)
        for _ in range(100):
            text = "\n".join(generator.choices(pieces, k=5))
            start = generator.choice(("", "  ", ">>> ", "%matplotlib inline\n"))
            # After a prompt, the dots of the next line are a prompt too.
            if start != ">>> " or "..." not in text:
                self.assertEqual(self.text(f'{start}"""\n{text}"""'), repr(f"\n{text}"))

    def test_every_spelling_reaches_pip(self):
        for command in ("!pip", "%pip", "! pip3", "!python -m pip", "$ pip", "pip"):
            with patch.dict(COMMANDS, pip=(pip := Mock(return_value=None))):
                self.assertIsNone(self.cell(f"{command} install a>=1 \\\n  -i 'b c' # d"))
                self.cell(f"{command} list")
            expected = [call(["install", "a>=1", "-i", "b c"]), call(["list"])]
            self.assertEqual(pip.call_args_list, expected, command)

    def test_conda_installs_nothing_and_says_so(self):
        with redirect_stderr(StringIO()) as stderr:
            self.assertIsNone(self.cell("!conda install -y paddlepaddle"))
        self.assertRegex(stderr.getvalue(), r"\ANothing was installed.*Paddle.*\n\Z")

    def test_a_cell_can_be_timed(self):
        with redirect_stdout(StringIO()) as stdout:
            self.assertEqual(self.text("%%time\n2 * 3"), "6")
        self.assertRegex(stdout.getvalue(), r"Wall time: [\d.]+ m?s\n")

    def test_what_cannot_run_is_named_before_anything_does(self):
        for line, words in (
            ("%timeit f()", "`%timeit` on line 2: it needs IPython"),
            ("files = !ls", "`!ls`"),
            ("len?", "`len?`"),
            ("%%time", "first line"),
        ):
            error = self.error(f"ran = True\n{line}")
            self.assertEqual((error["name"], error["line"]), ("UsageError", 2))
            self.assertIn(words, error["message"])
        self.assertNotIn("ran", self.variables)
        self.assertIn("JavaScript cell", self.error("%%javascript\nalert(1)")["message"])
        self.assertEqual(self.error("get_ipython()")["name"], "NameError")


class Punctuation(NotebookCase):
    def test_the_failure_points_at_the_character(self):
        error = self.error(f">>> x = 1\n>>> y = ['\U0001f600'{COMMA}2]")
        self.assertEqual((error["line"], error["column"]), (2, 9))
        self.assertRegex(error["message"], f"{COMMA}.*U\\+FF0C.*use ,$")
        self.assertEqual(error["repair"]["reason"], "punctuation")

    def test_repairs(self):
        chinese = f"好{COMMA}{LEFT}好{RIGHT}\u3002"
        for broken, mended in (
            (
                f"len{OPEN}{LEFT}{chinese}{RIGHT}{CLOSE}  # {chinese}",
                f'len("{chinese}")  # {chinese}',
            ),
            (f"'{chinese}'{COMMA}'''\n{chinese}'''", f"'{chinese}','''\n{chinese}'''"),
            (f"{RIGHT}a#{RIGHT}{COMMA}{LEFT}b{LEFT}", '"a#","b"'),
            (f'"a{RIGHT}', '"a"'),
            ("\u2018it is\u2019, \u2018b'", "'it is', 'b'"),
            (f'{LEFT}{RIGHT}"\n{chinese}\n{LEFT}{RIGHT}"', f'"""\n{chinese}\n"""'),
            ("[\u2026, \u2026\u2026]", "[..., ...]"),
            ("\uff11\uff12 \u2212 3 \u2013 4", "12 - 3 - 4"),
            ("if 1\uff1a\n\xa0\xa0pass\u200b\n\u3000 pass", "if 1:\n  pass\n  pass"),
            (f"1 \uff03 {chinese}", f"1 # {chinese}"),
            (
                f"%matplotlib inline\n>>> 1{COMMA}\n{chinese}",
                f"%matplotlib inline\n1,\n# {chinese}",
            ),
            (f"f{LEFT}v {{dict(a=1)[\u2018a\u2019]}}{RIGHT}", "f\"v {dict(a=1)['a']}\""),
            (
                f'f"{chinese}{{{{{COMMA}}}}}{{max{OPEN}1{COMMA}2):\u3000<3}}"',
                f'f"{chinese}{{{{{COMMA}}}}}{{max(1,2):\u3000<3}}"',
            ),
        ):
            self.assertEqual(self.error(broken)["repair"]["source"], mended)
            self.cell(mended)

    def test_javascript_is_repaired_by_its_own_rules(self):
        for broken, mended in (
            (f"f{OPEN}{LEFT}a{RIGHT}) // {COMMA}", f'f("a") // {COMMA}'),
            (f"`{COMMA}${{f(1{COMMA}2)}}`", f"`{COMMA}${{f(1,2)}}`"),
            (f"s.split(/{COMMA}/{CLOSE} /* {COMMA} */", f"s.split(/{COMMA}/) /* {COMMA} */"),
        ):
            self.assertEqual(self.ask("slip", broken, 1)["repair"]["source"], mended)
        self.assertIsNone(self.ask("slip", f"1 +;\nf(1{COMMA}2)", 1))

    def test_other_syntax_errors_stay_as_they_are(self):
        for source in (f"x = '{COMMA}' +  # {COMMA}", "\uff58 = 1\n1 +", "1 \u20ac 2"):
            self.assertNotIn("repair", self.error(source))


class Boston(NotebookCase):
    def setUp(self):
        super().setUp()
        here = Path(__file__).parents[2] / "python/sampan/data"
        os.environ["SAMPAN_DATA"] = str(here)
        self.table = np.loadtxt(here / "housing.data")

    def repaired(self, source):
        with patch.dict(sys.modules, sklearn=None):
            error = self.error(source)
        self.assertEqual(error["repair"]["reason"], "load_boston")
        self.assertIn("def load_boston(", error["message"])
        self.cell(error["repair"]["source"])

    def test_the_repaired_cell_reads_the_table(self):
        for source in (
            "from sklearn.datasets import load_boston\nb = load_boston()\nX, y = b.data, b.target",
            "from sklearn import datasets\n数, b = 1, datasets.load_boston()\n"
            "X, y = b['data'], b.target",
            "import os, sklearn.datasets\nX, y = sklearn.datasets.load_boston(return_X_y=True)",
            "from sklearn.datasets import (\n  load_boston as lb,\n); X, y = lb(return_X_y=True)",
            "%matplotlib inline\n>>> from sklearn.datasets import *\n>>> X, y = load_boston(True)",
            "def f():\n  import sklearn.datasets as d\n  return d.load_boston(True)\nX, y = f()",
            "X, y = datasets.load_boston(return_X_y=True)",
        ):
            self.variables.clear()
            self.repaired(source)
            self.assertEqual(self.variables["X"].shape, (506, 13))
            np.testing.assert_array_equal(
                np.c_[self.variables["X"], self.variables["y"]], self.table
            )

    def test_the_call_may_be_in_a_later_cell(self):
        self.repaired("from sklearn.datasets import load_boston")
        self.assertEqual(self.text("str(load_boston().feature_names[5])"), "'RM'")

    def test_other_failures_get_no_repair(self):
        for source in ("import nothing  # load_boston", "1 / 0\nload_boston()"):
            self.assertNotIn("repair", self.error(source))
