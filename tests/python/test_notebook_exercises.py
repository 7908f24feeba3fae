"""`expect`, and its twin for JavaScript."""

from notebook_case import NotebookCase, strictly

import sampan as paddle


class Expect(NotebookCase):
    def mistake(self, source, check):
        mistake = self.outcome(source, check)["mistake"]
        return mistake and (mistake["aspect"], mistake["got"], mistake["wanted"])

    def test_right_answers(self):
        self.cell("import numpy as np, torch")
        for answer, wanted in (
            ("paddle.to_tensor([[1.0, 2.0001]])", "[[1, 2]], 'float32'"),
            ("torch.arange(2)", "[0, 1], dtype='int64'"),
            ("np.array([np.nan, np.inf])", "[paddle.nan, paddle.inf]"),
            ("[paddle.to_tensor(1), 2]", "(1, 2)"),
            ("paddle.ones([2, 3]).shape", "[2, 3]"),
            ("paddle.ones([2]).all()", "True"),
            ("np.float32(0.1)", "0.1"),
            ("[[1], [2, 3.00001]]", "[[1], [2, 3]]"),
            ("paddle.zeros([0])", "[]"),
            ("'a', None", "['a', None]"),
        ):
            self.assertIsNone(self.mistake(f"y = {answer}", f"expect('y', {wanted})"), answer)

    def test_wrong_answers(self):
        for answer, wanted, mistake in (
            ("paddle.ones([2])", "[[1, 1]]", ("shape", "[2]", "[1, 2]")),
            ("paddle.ones([1])", "1", ("shape", "[1]", "[]")),
            ("paddle.ones([1])", "[1], 'int64'", ("dtype", "float32", "int64")),
            ("[1]", "[1], 'int64'", ("type", "list", "Tensor")),
            ("paddle.to_tensor([0.1, 1.001])", "[0.1, 1]", ("value", "[0.1, 1.001]", "[0.1, 1]")),
            ("paddle.nan", "1", ("value", "nan", "1")),
            ("1e30", "paddle.inf", ("value", "1e+30", "inf")),
            ("100_001", "100_000", ("value", "100001", "100000")),
            ("paddle.ones([2]).shape", "[2, 1]", ("value", "[2]", "[2, 1]")),
            ("paddle.ones([2])", "'a'", ("value", "[1.0, 1.0]", "'a'")),
            ("None", "0", ("value", "None", "0")),
            ("...", "0", ("missing", "", "")),
        ):
            self.assertEqual(self.mistake(f"y = {answer}", f"expect('y', {wanted})"), mistake)

    def test_an_expression_that_fails(self):
        source = "y = ...\ndef f(): return nothing"
        for check, aspect in (
            ("expect('z', 1)", "missing"),
            ("expect('y.shape', [1])", "missing"),
            ("expect('1', z)", "missing"),
            ("expect('f()', 1)", "error"),
        ):
            self.assertEqual(self.mistake(source, check)[0], aspect, check)
        first = self.outcome("", "expect('1', 1)\nexpect('1 / 0', 1)\nexpect('2', 1)")["mistake"]
        self.assertEqual(first["subject"], "1 / 0")
        self.assertEqual(first["got"], "ZeroDivisionError: division by zero")

    def test_an_answer_has_to_come_from_the_cell(self):
        self.cell("y = 1")
        self.assertEqual(self.outcome("", "expect('y', 1)", "y")["mistake"]["aspect"], "missing")
        self.assertEqual(self.text("y"), "1")
        self.assertIsNone(self.outcome("y = 2", "expect('y', 2)", "y")["mistake"])
        self.assertEqual(self.text("y"), "2")

    def test_only_the_blank_is_hidden(self):
        self.assertNotIn("value", self.outcome("y = ...\ny", "expect('y', 1)"))
        self.assertEqual(self.outcome("y = ...\n5", "expect('y', 1)")["value"], {"text/plain": "5"})

    def test_the_lessons_words_stand_for_its_code(self):
        check = "expect('type(y).__name__', 'int', say=('a', 'b'))"
        mistake = self.outcome("y = 1.5", check)["mistake"]
        self.assertEqual((mistake["subject"], mistake["say"]), ("", ["a", "b"]))
        self.assertEqual(self.outcome("y = ...", check)["mistake"]["subject"], "y")

    def test_a_scalar_of_paddle_2_is_a_number(self):
        self.addCleanup(paddle.set_dialect, 3)
        self.assertIsNone(
            self.mistake("paddle.set_dialect(2)", "expect('paddle.ones([2]).sum()', 2)")
        )

    def test_a_check_leaves_no_trace_and_follows_only_success(self):
        source = "n = 0\ndef f():\n    global n\n    n += 1\n    return n\n7"
        outcome = self.outcome(source, "k = 1\nexpect('f()', k)")
        self.assertEqual(outcome, {"value": {"text/plain": "7"}, "mistake": None})
        self.assertEqual(self.text("n, 'k' in dir()"), "(0, False)")
        self.assertEqual(self.error("expect")["name"], "NameError")
        self.assertEqual(list(self.outcome("1 / 0", "expect('n', 1)")), ["error"])

    def test_javascript_has_the_same_rules(self):
        for arguments, aspect in (
            (("[1.00001, NaN]", '[1, "nan"]', "float32", "float32"), None),
            (("null", "1", None, None), "missing"),
            (("[1]", "[1]", None, "float32"), "type"),
            (("[1]", "[[1]]", "int64", None), "shape"),
            (("[1]", "[1]", "int64", "float32"), "dtype"),
            (('"a"', '"b"', None, None), "value"),
        ):
            mistake = strictly(self.session.compare("x", *arguments))
            self.assertEqual(mistake and mistake["aspect"], aspect)
