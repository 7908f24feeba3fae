"""What programs/transforms.py cannot ask Paddle: its bugs, and arrays, which need OpenCV."""

import colorsys
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import sampan
import sampan.vision.transforms as T

RGB = np.random.RandomState(0).randint(256, size=(4, 6, 3), dtype="uint8")
PHOTO = Image.fromarray(RGB)


class Arrays(unittest.TestCase):
    def test_a_random_crop_tells_its_rectangle(self):
        places = {T.RandomCrop(1)._get_param(img=RGB, output_size=(4, 5)) for _ in range(60)}
        self.assertEqual(places, {(0, 0, 4, 5), (0, 1, 4, 5)})

    def test_moves_keep_the_dtype_and_the_axes(self):
        for x in (RGB, RGB[..., :1] / 7, RGB[..., 0].astype("uint16") * 200):
            margins = [(2, 4), (1, 3), (0, 0)][: x.ndim]
            for got, want in (
                (T.hflip(x), x[:, ::-1]),
                (T.vflip(x), x[::-1]),
                (T.center_crop(x, 2), x[1:3, 2:4]),
                (T.crop(x, -1, 0, 2, 6), np.stack([0 * x[0], x[0]])),
                (T.pad(x, (1, 2, 3, 4), 9), np.pad(x, margins, constant_values=9)),
                (T.pad(x, (1, 2, 3, 4), 0, "symmetric"), np.pad(x, margins, "symmetric")),
                (T.rotate(x, 90, expand=True), np.rot90(x)),
                (T.rotate(x, 180, "bilinear"), x[::-1, ::-1]),
                (T.affine(x, 0, (0, 1), 1, 0, fill=5)[1:], x[:-1]),
                (T.resize(x, 8, "nearest"), x.repeat(2, 0).repeat(2, 1)),
            ):
                self.assertEqual((got.dtype, got.shape), (want.dtype, want.shape))
                assert_allclose(got, want, atol=1e-12)

    def test_resize_rounds_and_does_not_wrap(self):
        row = np.array([[0, 255]], "uint8")
        self.assertEqual(T.resize(row, (1, 4)).tolist(), [[0, 64, 191, 255]])
        self.assertEqual(T.resize(row, (1, 4), "bicubic")[0, ::3].tolist(), [0, 255])
        assert_allclose(T.resize(np.array([[3.0, 6, 12]]), (1, 2), "area"), [[4, 10]])
        by_opencv = [[3.055397, 3.268262, 7.535396, 12.271724, 7.071863, -0.109127]]
        assert_allclose(T.resize(np.array([[3.0, 6, 12, 1]]), (1, 6), "lanczos"), by_opencv, 1e-5)

    def test_colours_change_as_in_a_picture_and_alpha_stays(self):
        for adjust in (T.adjust_brightness, T.adjust_contrast, T.adjust_saturation):
            want = np.array(adjust(PHOTO, 0.4))
            assert_array_equal(adjust(RGB, 0.4), want)
            assert_array_equal(adjust(np.dstack([RGB, RGB[..., 0]]), 0.4)[..., 3], RGB[..., 0])
        self.assertEqual(T.to_grayscale(RGB).shape, (4, 6, 1))

    def test_hue_turns_the_wheel(self):
        hsv = (colorsys.rgb_to_hsv(*pixel) for pixel in RGB.reshape(-1, 3).astype(float))
        want = np.array([colorsys.hsv_to_rgb((h + 0.2) % 1, s, v) for h, s, v in hsv])
        assert_allclose(T.adjust_hue(RGB.astype(float), 0.2).reshape(-1, 3), want)
        assert_array_equal(T.adjust_hue(RGB, 0.2).reshape(-1, 3), want.round())
        for rgba in (np.dstack([RGB, RGB[..., 0]]), Image.fromarray(np.dstack([RGB, RGB[..., 0]]))):
            assert_array_equal(np.array(T.adjust_hue(rgba, 0.2))[..., 3], RGB[..., 0])

    def test_the_input_changes_only_in_place(self):
        x = RGB.copy()
        T.erase(x, 0, 0, 2, 2, 0)
        assert_array_equal(x, RGB)
        self.assertIs(T.erase(x, 0, 0, 2, 2, 0, inplace=True), x)
        self.assertFalse(x[:2, :2].any())


class Others(unittest.TestCase):
    def test_a_fill_reaches_every_channel(self):
        for got in (
            T.pad(PHOTO, 1, 7),
            T.affine(PHOTO, 0, (2, 2), 1, 0, fill=7),
        ):
            self.assertEqual(np.array(got)[0, 0].tolist(), [7, 7, 7])

    def test_to_rgb_reverses_the_channels_in_any_layout(self):
        planes = RGB.transpose(2, 0, 1)
        for x in (planes, sampan.to_tensor(planes)):
            assert_array_equal(np.array(T.normalize(x, [0], [1], "CHW", True)), planes[::-1])

    def test_a_batch_is_treated_image_by_image_and_has_a_gradient(self):
        batch = sampan.to_tensor(np.stack([RGB, RGB // 3]).transpose(0, 3, 1, 2) / 255)
        batch.stop_gradient = False
        for transform in (
            T.Resize(3),
            T.Pad(1),
            T.CenterCrop(2),
            T.ContrastTransform((0.5, 0.5)),
            T.RandomRotation((30, 30), "bilinear"),
        ):
            assert_allclose(transform(batch)[1].numpy(), transform(batch[1]).numpy())
            self.assertTrue(sampan.grad(transform(batch).sum(), batch)[0].any())

    def test_a_palette_is_kept(self):
        mask = PHOTO.convert("P")
        turned = T.rotate(mask, 180, "bilinear")
        self.assertEqual(turned.mode, "P")
        assert_array_equal(turned.convert("RGB"), np.array(mask.convert("RGB"))[::-1, ::-1])
