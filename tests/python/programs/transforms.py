"""Each transform on a data set's images, which are Pillow's in Paddle, and on tensors."""

import io
import pickle
import random
import tarfile

import numpy as np
import paddle
import paddle.vision.transforms as T

pixels = np.random.RandomState(0).randint(256, size=(1, 3072), dtype="uint8")
with tarfile.open("cifar", "w") as tar:
    member = tarfile.TarInfo("test_batch")
    member.size = len(contents := pickle.dumps({b"data": pixels, b"labels": [0]}))
    tar.addfile(member, io.BytesIO(contents))
photo = T.crop(paddle.vision.datasets.Cifar10("cifar", "test")[0][0], 1, 2, 14, 22)
IMAGES = {"rgb": photo, "grey": T.to_grayscale(photo), "tensor": T.to_tensor(photo)}
IMAGES["array"] = np.array(photo)
PICTURES = "rgb grey"


def show(transform, kinds="rgb grey tensor"):
    for kind in kinds.split():
        random.seed(1)
        np.random.seed(2)
        paddle.seed(3)
        results = [transform(IMAGES[kind]) for _ in range(3)]
        form = "array" if isinstance(results[0], np.ndarray) else "other"
        form = "tensor" if isinstance(results[0], paddle.Tensor) else form
        values = np.concatenate([np.ravel(np.array(result)) for result in results])
        # Unequal weights make the place of each pixel count.
        digest = values @ np.random.RandomState(4).rand(values.size)
        shapes = [np.array(result).shape for result in results]
        print(type(transform).__name__, kind, form, values.dtype, shapes, f"{digest:.4f}")


ALL = "rgb grey tensor array"
show(T.ToTensor(), ALL)
show(T.ToTensor("HWC"), ALL)
show(T.Transpose(), ALL)
show(T.Normalize([1, 2, 3], [4, 5, 6], "HWC", to_rgb=True), "rgb array")
show(T.Normalize(0.5, 0.25), "grey tensor")
show(T.CenterCrop((5, 8)), ALL)
show(T.CenterCrop(19), PICTURES)
show(lambda img: T.crop(img, 10, 3, 9, 4), ALL)
show(T.RandomCrop(8), ALL)
show(T.RandomCrop((20, 9), padding=(1, 2), pad_if_needed=True))
show(T.RandomHorizontalFlip())
show(T.RandomVerticalFlip())
for mode in ("constant", "edge", "reflect"):
    show(T.Pad((1, 2, 3, 4), padding_mode=mode))
for mode in ("reflect", "symmetric"):
    show(T.Pad(31, padding_mode=mode), PICTURES)
show(T.Pad(2, fill=(9, 8, 7)), "rgb")
show(T.RandomErasing(0.8, value=(1, 2, 3)), "rgb tensor array")
show(T.RandomErasing(1, value="random"), "tensor")

show(T.Grayscale(), "rgb tensor")
show(T.Grayscale(3), "rgb tensor")
show(T.BrightnessTransform(0.6))
show(T.ContrastTransform(0.6))
show(T.SaturationTransform(1.5))
show(T.HueTransform(0.4))
show(T.ColorJitter(0.4, 0.4, 0.4))
show(T.ColorJitter((0.5, 0.7), 0.4, 0.4, 0.4))

for mode in ("nearest", "bilinear", "bicubic", "box", "lanczos", "hamming"):
    kinds = PICTURES if mode in ("box", "lanczos", "hamming") else "rgb grey tensor"
    show(T.Resize(5, mode), kinds)
    show(T.Resize((31, 9), mode), kinds)
show(T.RandomResizedCrop(6))
show(T.RandomResizedCrop((6, 4), scale=(0.99, 1), ratio=(0.2, 0.3)))
for mode in ("nearest", "bilinear", "bicubic"):
    kinds = "rgb" if mode == "bicubic" else "rgb tensor"
    show(T.RandomRotation(70, mode), kinds)
    show(T.RandomRotation((10, 170), mode, expand=True, fill=(1, 2, 3)), kinds)
    show(T.RandomRotation(70, mode, center=(3, 4)), kinds)
    show(T.RandomAffine(30, (0.2, 0.3), (0.5, 1.5), (-10, 10, 5, 20), mode), kinds)
    # With more distortion, some pixels fall exactly on an edge, where rounding errors decide.
    # They also decide the whole levels that Pillow's bilinear filter meets with whole corners.
    show(T.RandomPerspective(0.8, 0.3, mode), "tensor" if mode == "bilinear" else kinds)
show(lambda img: T.rotate(img, 90, expand=True), "rgb tensor")

IMAGES |= {mode: photo.convert(mode) for mode in ("RGBA", "CMYK", "P", "1", "F")}
for transform in (T.RandomHorizontalFlip(), T.Pad(2), T.Resize(5), T.Grayscale(), T.ToTensor()):
    show(transform, "RGBA CMYK P 1 F")
show(T.Pad(3, padding_mode="reflect"), "RGBA P 1 F")
show(T.Pad(1, fill=(9, 8, 7)), "RGBA P")
show(T.RandomRotation(70, "bilinear"), "RGBA")
show(T.RandomAffine(30), "RGBA P")
show(T.ColorJitter(0.4, 0.4, 0.4), "RGBA CMYK")


class Shifted(T.BaseTransform):
    def _get_params(self, inputs):
        return len(inputs)

    def _apply_image(self, img):
        return img + self.params

    def _apply_boxes(self, boxes):
        return boxes - self.params


print(Shifted()(1), Shifted(["image", "boxes"])((1, 1, "label")), T.Compose([abs, str])(-1))
print(T.Compose([abs]))

for wrong in (
    lambda: T.hflip([1]),
    lambda: T.hflip(paddle.ones([2, 2])),
    lambda: T.to_tensor(np.ones(3)),
    lambda: T.to_tensor(photo, "WHC"),
    lambda: T.Pad((1, 2, 3)),
    lambda: T.Pad(1, padding_mode="wrap"),
    lambda: T.RandomCrop(99)(photo),
    lambda: T.RandomHorizontalFlip(2),
    lambda: T.BrightnessTransform(-1),
    lambda: T.HueTransform((0.1, 0.7)),
    lambda: T.RandomRotation(-1),
    lambda: T.RandomAffine(1, translate=(2, 2)),
    lambda: T.Grayscale(2)(photo),
    lambda: T.Normalize()(IMAGES["array"]),
    lambda: T.resize(photo, (0, 3)),
    lambda: T.BaseTransform(["picture"]),
    lambda: T.BaseTransform()(photo),
):
    try:
        wrong()
    except Exception as error:
        print(type(error).__name__)
