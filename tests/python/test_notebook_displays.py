"""What cells show."""

import base64
import gc
from itertools import count
from unittest.mock import patch

import numpy as np
from notebook_case import PICTURE, NotebookCase, strictly

import sampan as paddle


class Cells(NotebookCase):
    def test_the_last_expression_shows_unless_it_is_hidden(self):
        self.assertEqual(self.outcome("x = 2\nx * 3"), {"value": {"text/plain": "6"}})
        for source in ("x;", "'é' ;  # c", "None", "x = 1", "", ">>> x;\n2"):
            self.assertEqual(self.outcome(source), {})

    def test_an_error_has_the_learners_lines_alone(self):
        error = self.error("def f():\n    return paddle.ones([2]) @ paddle.ones([3])\nf()")
        self.assertEqual((error["name"], error["line"]), ("ValueError", 2))
        self.assertTrue(error["text"].endswith(f"ValueError: {error['message']}"))
        self.assertEqual(error["text"].count("File "), 2)

    def test_plot_passes_numbers_on(self):
        self.cell("plot('loss', 1, paddle.to_tensor(0.5))")
        self.assertEqual(self.points, [("loss", 1.0, 0.5)])

    def test_rich_forms_join_the_text(self):
        self.cell(
            "class A:\n"
            "    def __repr__(self): return 'a'\n"
            "    def _repr_html_(self): return '<b>a</b>'\n"
            "    def _repr_png_(self): return b'\\x89P', {}\n"
            "    def _repr_latex_(self): return None\n"
            "    def _repr_svg_(self): raise ValueError\n"
            "display(A(), A)"
        )
        rich = {"text/plain": "a", "text/html": "<b>a</b>", "image/png": "iVA="}
        self.assertEqual(self.shown, [(rich, None), ({"text/plain": "<class '__main__.A'>"}, None)])

    def test_a_value_may_give_all_its_forms_at_once(self):
        outcome = self.outcome(
            "class A:\n"
            "    def _repr_mimebundle_(self, include, exclude):\n"
            "        return {'text/plain': 'a', 'image/png': b'P'}, {'image/png': {'width': 2}}\n"
            "    def _repr_json_(self): return [float('nan')]\n"
            "A()"
        )
        forms = {"text/plain": "a", "image/png": "UA==", "application/json": ["nan"]}
        self.assertEqual(outcome, {"value": forms, "metadata": {"image/png": {"width": 2}}})

    def test_earlier_values_have_names(self):
        self.cell("6")
        self.cell("7")
        self.assertEqual(self.text("_, __, Out[2]"), "(7, 6, 6)")
        self.cell("for _ in range(3): pass\n8")
        self.assertEqual(self.text("_"), "2")


class Grids(NotebookCase):
    def grid(self, source):
        return self.picture(source)["grid"]

    def test_every_dtype_and_layout(self):
        for dtype in paddle.dtype:
            grid = self.grid(f"paddle.to_tensor([[1, 0, 0], [1, 1, 0]]).astype('{dtype.value}').T")
            numbers = [complex(value) for value in grid.pop("values")]
            self.assertEqual(numbers, [1, 1, 0, 1, 0, 0])
            self.assertEqual(grid, {"shape": [3, 2], "dtype": dtype.value, "range": [0, 1]})

    def test_what_json_cannot_hold_is_text(self):
        for data, values, ends in (
            ("[paddle.nan, paddle.inf, -paddle.inf, 2]", ["nan", "inf", "-inf", 2], [2, 2]),
            ("[paddle.nan]", ["nan"], [0, 0]),
            ("[2**60, -1]", [str(2**60), -1], [-1, 2**60]),
            ("[3 - 4j, 0.1 + 0j]", ["3-4j", "0.1+0j"], [0.1, 5]),
            ("7", [7], [7, 7]),
            ("[[], []]", [], [0, 0]),
        ):
            grid = self.grid(f"paddle.to_tensor({data})")
            self.assertEqual((grid["values"], grid["range"]), (values, ends))

    def test_floats_are_as_short_as_numpy_writes_them(self):
        random = np.random.default_rng(0)
        for dtype in ("float16", "float32", "float64"):
            numbers = [
                0.1,
                0.5,
                1024,
                *random.uniform(0.1, 1, 200) * 10 ** random.uniform(-3, 3, 200),
            ]
            array = self.variables["a"] = np.array(numbers, dtype)
            self.assertEqual(
                self.grid("paddle.to_tensor(a)")["values"], [float(str(x)) for x in array]
            )

    def test_a_few_tensors_stand_side_by_side(self):
        pictures = self.picture("import torch\ntorch.tensor([4, 9, 5]).topk(2)")
        self.assertEqual([picture["grid"]["values"] for picture in pictures], [[9, 5], [1, 2]])
        for source in ("[paddle.ones([1])] * 7", "paddle.ones([1]), 1", "[]"):
            self.assertNotIn(PICTURE, self.cell(source))

    def test_the_text_outlives_a_picture_that_fails(self):
        with patch("sampan._notebook.screen.grid_of", side_effect=MemoryError):
            self.assertEqual(list(self.cell("paddle.ones([1])")), ["text/plain"])

    def test_a_large_tensor_is_windowed_until_it_changes(self):
        array = np.arange(3 * 40 * 50).reshape(3, 40, 50)
        grid = self.grid("x = paddle.arange(6000).reshape([3, 40, 50])\nx")
        self.assertEqual(grid["values"], array[0, :32, :32].ravel().tolist())
        self.assertEqual(grid["range"], [0, 5999])
        found = self.ask("window", grid["source"], [2, 30, 10])
        self.assertEqual(found, array[2, 30:, 10:42].ravel().tolist())
        for start in ([3, 0, 0], [0, 0], [0, -1, 0]):
            self.assertRaisesRegex(
                ValueError, "no position", self.ask, "window", grid["source"], start
            )
        self.cell("x[0, 0, 0] = 1")
        self.assertIsNone(self.ask("window", grid["source"], [0, 0, 0]))
        self.assertIsNone(self.ask("window", "unheard of", [0]))

    def test_few_large_tensors_are_held_and_a_huge_one_not_for_long(self):
        sources = [self.grid("paddle.arange(5000)")["source"] for _ in range(9)]
        self.assertIsNone(self.ask("window", sources[0], [0]))
        self.assertEqual(self.ask("window", sources[1], [4998]), [4998, 4999])
        before = self.ask("tensors")["bytes"]
        self.cell("x = paddle.zeros([5_000_000]); x[0] = paddle.nan; x[-1] = 3")
        grid = self.grid("x")
        self.assertEqual(grid["range"], [0, 3])
        self.cell("del x")
        self.assertIsNone(self.ask("window", grid["source"], [0]))
        self.assertLessEqual(self.ask("tensors")["bytes"], before)

    def test_an_expanded_tensor_is_not_walked(self):
        self.assertEqual(
            self.grid("paddle.arange(2).as_strided([10**12, 2], [0, 1])")["range"], [0, 1]
        )

    def test_a_handle_is_only_borrowed(self):
        x = paddle.to_tensor([1, 2])
        gc.collect()
        before = self.ask("tensors")["count"]
        bundle = strictly(self.session.describe(x._handle))
        self.assertEqual(bundle[PICTURE]["grid"]["values"], [1, 2])
        self.assertEqual((x.tolist(), self.ask("tensors")["count"]), ([1, 2], before))


class Progress(NotebookCase):
    def bars(self):
        return [(bundle[PICTURE]["done"], bundle[PICTURE]["total"]) for bundle, _ in self.shown]

    def test_it_is_throttled_and_ends_with_the_count(self):
        with patch("sampan._notebook.progress.monotonic", (i / 64 for i in count()).__next__):
            self.assertEqual(self.text("sum(progress(range(20), 'epoch'))"), "190")
        self.assertEqual(self.bars(), [(0, 20), (7, 20), (14, 20), (20, 20)])
        self.assertEqual(self.shown[-1][0]["text/plain"], "epoch 20/20")

    def test_a_stream_that_is_left_early(self):
        self.cell("for i in progress(iter(range(9))):\n    if i == 3: break")
        self.assertEqual(self.bars()[-1], (3, None))

    def test_a_label_has_one_key(self):
        self.cell("for _ in progress(range(3), 'a'): list(progress(range(2), 'b'))")
        self.assertEqual(len({key for _, key in self.shown}), 2)
        self.assertEqual(self.error("progress(3)")["name"], "TypeError")


class Images(NotebookCase):
    def images(self, arguments):
        images = self.picture(f"show_images({arguments})")["images"]
        return [
            (x["height"], x["width"], list(base64.b64decode(x["pixels"])), x["label"])
            for x in images
        ]

    def test_every_layout_gives_the_same_pixels(self):
        array = self.variables["a"] = np.random.default_rng(0).integers(
            0, 256, (2, 5, 6, 3), "uint8"
        )
        wanted = [(5, 6, image.ravel().tolist(), "") for image in array]
        for form in ("a", "list(a)", "a / 255", "paddle.to_tensor(a).transpose([0, 3, 1, 2])"):
            self.assertEqual(self.images(form), wanted, form)
        grey = [(5, 6, image[..., 0].ravel().tolist(), "") for image in array]
        for form in ("a[..., 0]", "a[..., :1]", "a[:, None, :, :, 0]"):
            self.assertEqual(self.images(form), grey, form)

    def test_other_ranges_are_stretched(self):
        self.assertEqual(self.images("[[-1, 0.2, 2]], 'a'"), [(1, 3, [0, 102, 255], "a")])
        self.assertEqual(self.images("[[paddle.nan, 5.0]]")[0][2], [0, 255])

    def test_labels_may_be_a_tensor_and_large_images_shrink(self):
        found = self.images("paddle.ones([2, 600, 30]), paddle.to_tensor([[7], [1]])")
        self.assertEqual(
            [(h, w, label) for h, w, _, label in found], [(200, 10, "7"), (200, 10, "1")]
        )

    def test_refusals(self):
        for arguments, reason in (
            ("paddle.ones([101, 2, 2])", "1 to 100 images, got 101"),
            ("paddle.ones([784])", "got [784]"),
            ("paddle.ones([1, 5, 6, 7])", "shape [5, 6, 7]"),
            ("paddle.ones([2, 2, 2]), [1]", "2 images and 1 labels"),
            ("'cat.png'", "got str"),
            ("[]", "got 0"),
        ):
            self.assertIn(reason, self.error(f"show_images({arguments})")["message"])


class Pad(NotebookCase):
    def guess(self, function):
        return self.ask("guess", self.picture(f"draw_pad({function})")["source"], [0, 1] * 392)

    def test_the_function_gets_the_drawing_without_gradients(self):
        self.cell(
            "def read(x):\n"
            "    seen.append((x.shape, x.dtype, paddle.is_grad_enabled()))\n"
            "    return x[:1, :10] / 5\n"
            "seen = []"
        )
        np.testing.assert_allclose(self.guess("read")["scores"], [0, 0.2] * 5, 1e-6)
        self.assertEqual(self.variables["seen"], [([28, 28], paddle.float32, False)])
        self.assertEqual(self.guess("lambda x: [0.1] * 10"), {"scores": [0.1] * 10})
        self.assertIsNone(self.ask("guess", "unheard of", []))

    def test_what_is_no_probability_says_why(self):
        for result, reason in (
            ("x", "shape [28, 28]"),
            ("x[0, :10]", "softmax"),
            ("x[0, :10] * paddle.nan", "softmax"),
            ("3", "got int"),
            ("1 / 0", "ZeroDivisionError"),
        ):
            self.assertIn(reason, self.guess(f"lambda x: {result}")["error"])
        self.assertIn("expected a function", self.error("draw_pad(3)")["message"])
