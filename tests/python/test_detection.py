"""What the records of `vision.ops` cannot show: refusals, edge cases and large inputs."""

import tempfile
import unittest

import numpy as np
from numpy.testing import assert_allclose

import sampan as paddle
from sampan import to_tensor
from sampan.vision import ops

BOXES = [[0.0, 0, 2, 2], [0, 0, 2, 2], [1, 1, 3, 3]]
POOLS = (ops.roi_align, ops.roi_pool, ops.psroi_pool)


class Detection(unittest.TestCase):
    def test_no_boxes_give_an_empty_result_and_a_zero_gradient(self):
        none = paddle.zeros([0, 4])
        self.assertEqual(ops.nms(none, scores=paddle.zeros([0])).shape, [0])
        for pool in POOLS:
            x = to_tensor(np.ones([1, 4, 3, 3], "float32"), stop_gradient=False)
            y = pool(x, none, to_tensor([0]), 2)
            self.assertEqual(y.shape, [0, 1 if pool is ops.psroi_pool else 4, 2, 2])
            y.sum().backward()
            self.assertFalse(x.grad.numpy().any())

    def test_nan_outside_a_box_stays_outside(self):
        x = paddle.ones([1, 1, 5, 5])
        x[0, 0, 0, 0] = x[0, 0, 4, 4] = float("nan")
        for pool in POOLS:
            self.assertEqual(pool(x, to_tensor([[1.0, 1, 2, 2]]), to_tensor([1]), 1).item(), 1)

    def test_many_boxes_over_a_ramp_give_the_centres_of_their_bins(self):
        x = paddle.arange(40.0).expand([1, 64, 40, 40])
        left = np.linspace(1, 18, 60)
        boxes = to_tensor(np.stack([left, left, left + 20, left + 20], 1), "float32")
        centres = left[:, None, None, None] + np.array([4.5, 14.5])
        got = ops.roi_align(x, boxes, to_tensor([60]), 2).numpy()
        assert_allclose(got, np.broadcast_to(centres, [60, 64, 2, 2]), rtol=1e-5)

    def test_categories_count_without_scores(self):
        kept = ops.nms(to_tensor(BOXES), 0.1, None, to_tensor([0, 1, 0]), [0, 1])
        self.assertEqual(kept.tolist(), [0, 1])

    def test_zero_offsets_give_a_plain_convolution(self):
        x, weight = paddle.randn([2, 4, 5, 6]), paddle.randn([6, 2, 3, 2])
        settings = {"stride": [2, 1], "padding": 1, "dilation": [1, 2], "groups": 2}
        want = paddle.nn.functional.conv2d(x, weight, **settings)
        got = ops.deform_conv2d(x, paddle.zeros([2, 12, 3, 6]), weight, **settings)
        assert_allclose(got.numpy(), want.numpy(), atol=1e-5)

    def test_two_boxes_in_one_cell_both_count_in_the_gradient(self):
        truth = to_tensor([[[0.125, 0.25, 0.5, 0.5], [0.375, 0.25, 1, 0.5]]])
        x = to_tensor(np.zeros([1, 6, 1, 2], "float32"), stop_gradient=False)
        ops.yolo_loss(x, truth, to_tensor([[0, 0]]), [4, 4], [0], 1, 0.7, 8).backward()
        # For each box, (2 - its area) * (sigmoid(0) - its place in the cell).
        self.assertEqual(x.grad[0, 0, 0].tolist(), [1.75 * 0.25 - 1.5 * 0.25, 0])

    def test_a_box_of_no_size_gives_zeros(self):
        y = ops.roi_align(paddle.ones([1, 1, 3, 3]), paddle.ones([1, 4]), to_tensor([1]), 1)
        self.assertEqual(y.item(), 0)

    def test_bad_arguments_are_named(self):
        x, boxes, three = paddle.ones([1, 6, 4, 4]), to_tensor(BOXES), to_tensor([3])

        def loss(box, label):
            return ops.yolo_loss(x, to_tensor([[box]]), to_tensor([[label]]), [2, 2], [0], 1, 1, 1)

        for message, call in (
            (r"nms: boxes needs the shape \[-1, 4\]", lambda: ops.nms(boxes.T)),
            ("given together", lambda: ops.nms(boxes, category_idxs=to_tensor([0, 0, 1]))),
            ("add up to the 3 boxes", lambda: ops.roi_pool(x, boxes, to_tensor([2]), 2)),
            ("boxes must be finite", lambda: ops.roi_align(x, boxes / 0, three, 2)),
            ("65536 samples", lambda: ops.roi_align(x, boxes * 1e20, three, 2)),
            ("multiple of 4, got 6", lambda: ops.psroi_pool(x, boxes, three, 2)),
            ("code_type", lambda: ops.box_coder(boxes, boxes, boxes, "corners")),
            ("must be positive, got 0", lambda: ops.prior_box(x, x, [0])),
            (r"offset needs the shape \[1, 32, 1, 1\]", lambda: ops.deform_conv2d(x, x, x)),
            ("7 channels", lambda: ops.yolo_box(x, to_tensor([[8, 8]]), [2, 2], 2, 0.5, 2)),
            ("from 0 to 1, got 1.5", lambda: loss([1.5, 0.5, 0.5, 0.5], 0)),
            ("yolo_loss: the index 4", lambda: loss([0.5, 0.5, 0.5, 0.5], 4)),
        ):
            with self.subTest(message):
                self.assertRaisesRegex(ValueError, message, call)


class ImageFiles(unittest.TestCase):
    def test_a_jpeg_file_becomes_channels_of_pixels(self):
        from PIL import Image

        with tempfile.TemporaryDirectory() as folder:
            Image.new("RGB", (5, 3), (200, 100, 0)).save(f"{folder}/a.jpg", quality=100)
            contents = ops.read_file(f"{folder}/a.jpg")
        self.assertEqual(contents[:2].tolist(), [0xFF, 0xD8])
        pixels, gray = ops.decode_jpeg(contents), ops.decode_jpeg(contents, "gray")
        self.assertEqual((pixels.shape, gray.shape), ([3, 3, 5], [1, 3, 5]))
        assert_allclose(pixels[:, 2, 4].tolist(), [200, 100, 0], atol=1)
