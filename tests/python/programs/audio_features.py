import paddle
from paddle.audio import features, functional

time = paddle.arange(600, dtype="float64") / 8000
signals = paddle.stack([paddle.sin(time * 2765) + time, paddle.cos(time * time * 90000)])

for layer in (
    features.Spectrogram(64, 32, dtype="float64"),
    features.Spectrogram(50, None, 40, ("kaiser", 4.0), 0.5, False, dtype="float64"),
    features.MelSpectrogram(8000, 128, 64, n_mels=8, htk=True, norm=1.0, dtype="float64"),
    features.LogMelSpectrogram(8000, 128, n_mels=8, top_db=30.0, dtype="float64"),
    features.MFCC(8000, 5, 128, pad_mode="constant", n_mels=8, f_max=3000.0, dtype="float64"),
):
    x = signals.detach()
    x.stop_gradient = False
    y = layer(x)
    y.sum().backward()
    print(type(layer).__name__, y.shape, y.dtype, list(layer.state_dict()))
    print([f"{v:.5g}" for v in (*y[1, :4, 3].tolist(), float(y.mean()), float(x.grad[1, 77]))])

print([f"{functional.hz_to_mel(hz, htk):.6f}" for hz in (440, 4000.0) for htk in (False, True)])
print([f"{functional.mel_to_hz(mel, htk):.6f}" for mel in (3, 40.0) for htk in (False, True)])
print(paddle.fft.fft2(input=paddle.ones([1, 2, 2]), dim=(1, 2)).real().tolist())
