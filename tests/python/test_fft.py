import unittest

import numpy as np

import sampan as paddle


class Transforms(unittest.TestCase):
    def test_every_kind_of_length_agrees_with_numpy(self):
        rng = np.random.default_rng(0)
        for n in (*range(1, 40), 251, 257, 2 * 263, 37 * 41, 1024, 4410, 32 * 32 * 33):
            x = rng.normal(size=(2, n))
            z = x + 1j * rng.normal(size=(2, n))
            for name, given in (("fft", z), ("ifft", z), ("rfft", x), ("irfft", z)):
                got = getattr(paddle.fft, name)(paddle.to_tensor(given), n).numpy()
                want = getattr(np.fft, name)(given, n)
                self.assertLess(abs(got - want).max(), 1e-13 * abs(want).max(), (name, n))

    def test_real_signals_agree_with_numpy_over_several_axes(self):
        x = np.random.default_rng(0).normal(size=(3, 4, 5))
        for name in ("fftn", "ifftn", "rfftn"):
            for lengths, axes in (((3, 4, 5), (0, 1, 2)), ((6, 2), (2, 0)), ((1, 1), (0, 1))):
                got = getattr(paddle.fft, name)(paddle.to_tensor(x), lengths, axes).numpy()
                np.testing.assert_allclose(got, getattr(np.fft, name)(x, lengths, axes), atol=1e-13)

    def test_constant_and_symmetric_signals_give_exact_zeros(self):
        for n in (3, 5, 7, 60):
            self.assertEqual(paddle.fft.fft(paddle.ones([n])).tolist(), [n] + [0] * (n - 1))
        symmetric = paddle.to_tensor([1.0, 0.3, 0.7, 0.7, 0.3])
        self.assertEqual(paddle.fft.fft(symmetric).imag().tolist(), [0] * 5)

    def test_a_batch_of_no_signals(self):
        self.assertEqual(paddle.fft.rfft(paddle.ones([0, 8])).shape, [0, 5])

    def test_istft_undoes_stft(self):
        x = paddle.to_tensor(np.random.default_rng(0).normal(size=(2, 200)))
        for n_fft in (32, 33):
            window = paddle.hann_window(n_fft, dtype="float64")
            back = x.stft(n_fft, window=window).istft(n_fft, window=window, length=200)
            np.testing.assert_allclose(back.numpy(), x.numpy(), atol=1e-12)

    def test_silence_has_a_gradient_of_zero(self):
        for power in (0.5, 1.0, 2.0):
            x = paddle.zeros([16], requires_grad=True)
            paddle.audio.features.Spectrogram(8, 4, power=power)(x).sum().backward()
            self.assertEqual(x.grad.tolist(), [0] * 16)

    def test_refusals_name_their_cause(self):
        x, hann = paddle.ones([8]), paddle.hann_window(4)
        for call, cause in (
            (lambda: paddle.fft.fft(x, 0), "lengths must be positive"),
            (lambda: paddle.fft.fft(x, norm="unit"), "norm must be"),
            (lambda: paddle.fft.fft2(x), "cannot transform 2 axes"),
            (lambda: paddle.fft.irfft(x[:1]), "too short"),
            (lambda: x.stft(4).istft(4, window=hann, center=False), "uncovered"),
            (lambda: paddle.audio.functional.get_window("kaiser", 4), "parameters"),
            (lambda: paddle.audio.functional.get_window("han", 4), "no window named han"),
        ):
            with self.assertRaisesRegex(ValueError, cause):
                call()
