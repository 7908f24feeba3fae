import io
import struct
import unittest
import wave

import sampan as paddle
from sampan import audio


def wav(samples, width=2):
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((2, width, 8000, 0, "NONE", ""))
        sound.writeframes(struct.pack(f"<{len(samples)}h", *samples))
    file.seek(0)
    return file


class SoundFiles(unittest.TestCase):
    def test_load_scales_and_separates_the_channels(self):
        samples = [0, 16384, -32768, 8192, 4096, 0]
        sound, rate = audio.load(wav(samples))
        self.assertEqual((sound.tolist(), rate), ([[0, -1, 0.125], [0.5, 0.25, 0]], 8000))
        part, _ = audio.load(wav(samples), 1, normalize=False, channels_first=False)
        self.assertEqual(part.tolist(), [[-32768, 8192], [4096, 0]])
        self.assertEqual(audio.load(wav(samples), 1, 1)[0].tolist(), [[-1], [0.25]])
        header = audio.info(wav(samples))
        self.assertEqual((header.num_samples, header.num_channels), (3, 2))

    def test_save_clips_what_is_too_loud(self):
        audio.save(file := io.BytesIO(), paddle.to_tensor([[0.5, 1.0], [-2.0, 0.25]]), 8000)
        self.assertEqual(file.getvalue(), wav([16384, -32768, 32767, 8192]).getvalue())

    def test_other_formats_are_refused(self):
        self.assertRaisesRegex(NotImplementedError, "16 bits, got 8", audio.load, wav([0, 0], 1))
        self.assertRaisesRegex(NotImplementedError, "not a WAV", audio.load, io.BytesIO(b"ID3"))
