import pickle
import random
import zlib

import numpy as np
import torch
from PIL import Image
from torchvision import transforms as T
from torchvision import tv_tensors
from torchvision.transforms import functional as F
from torchvision.transforms import v2

pixels = np.random.RandomState(0).randint(0, 256, (12, 17, 3), "uint8")
colour = Image.fromarray(pixels)
grey = colour.convert("L")
levels, floats = F.pil_to_tensor(colour), F.to_tensor(colour)
BILINEAR, BICUBIC = T.InterpolationMode.BILINEAR, T.InterpolationMode.BICUBIC


def digest(image):
    """Integers must be exact. Each float counts with a weight of its own."""
    if isinstance(image, (tuple, list)):
        return " ".join(map(digest, image[1::3]))
    array = np.asarray(image)
    if array.dtype.kind == "f":
        weights = np.arange(array.size) % 7 + 1.0
        value = f"{(array.ravel() * weights).mean():.7f}"
    else:
        value = f"{zlib.crc32(array.tobytes()):08x}"
    mode = image.mode if isinstance(image, Image.Image) else ""
    return f"{mode}{'x'.join(map(str, array.shape))}:{value}"


def show(transform, *images):
    torch.manual_seed(3)
    random.seed(3)
    results = [digest(transform(image)) for image in images]
    print(transform, "\n ", *results, torch.randint(100, ()).item())


for m in T, v2:
    # The second version rounds uint8 in ways of its own.
    exact = [levels] if m is T else []
    for transform in (
        m.CenterCrop(5),
        m.CenterCrop((15, 20)),
        m.FiveCrop(4),
        m.TenCrop((4, 5), True),
        m.Pad((1, 2), 1),
        m.Pad([1, 2, 3, 4], padding_mode="reflect"),
        m.Pad([2], padding_mode="symmetric"),
        m.RandomCrop(8, 2),
        m.RandomCrop((12, 9)),
        m.RandomCrop(16, 1, True, padding_mode="reflect"),
        m.RandomHorizontalFlip(),
        m.RandomVerticalFlip(0.3),
        m.RandomRotation(40, expand=True, fill=1),
        m.RandomAffine(20, (0.1, 0.2), (0.8, 1.2), (-9, 9, -5, 5)),
        m.RandomInvert(0.9),
        m.RandomSolarize(0.5, 0.9),
        m.RandomApply([m.Pad(1), m.RandomCrop(6)], 0.7),
        m.RandomChoice([m.Pad(1), m.Pad(2)]),
        m.RandomOrder([m.Pad(1), m.CenterCrop(6)]),
    ):
        show(transform, colour, grey, levels, torch.stack([floats, floats / 2]))
    for transform in (
        m.Resize(8),
        m.Resize((20, 9), BICUBIC),
        m.Resize(9, T.InterpolationMode.NEAREST, 10),
        m.Resize([5, 6], antialias=False),
        m.RandomResizedCrop(7, (0.2, 1.0)),
        m.RandomResizedCrop(7, (0.9, 1.0), (5, 6)),
        m.RandomRotation((10, 50), BILINEAR, center=(4, 5)),
        m.RandomAffine(0, shear=12, interpolation=BILINEAR, fill=1),
        m.RandomPerspective(0.4, 0.9),
        m.ColorJitter(0.4, 0.3, (0.5, 2), 0.2),
        m.Grayscale(3),
        m.RandomGrayscale(0.8),
        m.GaussianBlur((3, 5)),
        m.RandomAdjustSharpness(2, 0.9),
        m.RandomAutocontrast(0.9),
    ):
        show(transform, colour, grey, floats * 0.8)
    # Pillow's versions differ in which axis of a tall crop they resize first.
    show(m.RandomResizedCrop(7, (0.9, 1.0), (0.1, 0.2)), floats)
    for transform in m.RandomPosterize(3, 0.9), m.RandomEqualize(0.9), m.Grayscale():
        show(transform, colour, *exact)
    for value in 0, (0.1, 0.2, 0.3), "random":
        show(m.RandomErasing(0.9, value=value), floats, floats)
    show(m.Compose([m.ToTensor(), m.Normalize((0.5,), (0.25,))]), colour, grey, pixels)
    show(m.Normalize([0.1, 0.2, 0.3], [1, 2, 3]), floats, floats[None, None])
    show(m.ToPILImage(), floats, levels, floats[0], pixels, floats[:1])
    show(m.ConvertImageDtype(torch.uint8), floats, levels.int() << 23)

for function, *settings in (
    (F.adjust_brightness, 1.3),
    (F.adjust_contrast, 0.6),
    (F.adjust_saturation, 1.7),
    (F.adjust_gamma, 0.7, 1.1),
    (F.crop, -2, 10, 6, 9),
    (F.rotate, 180, T.InterpolationMode.NEAREST, True),
    (F.affine, 0, [2, -1], 1.0, 0.0),
    (F.resize, [6, 6], Image.NEAREST),
):
    print(function.__name__, *(digest(function(x, *settings)) for x in (colour, levels, floats)))
print(digest(F.hflip(floats[0])), digest(F.pad(floats[None, None], 1)), F.get_dimensions(floats[0]))
print(F.get_image_size(colour), digest(F.to_tensor(colour.convert("1"))))
print(F.to_tensor(np.ones((1, 2))), F.to_tensor(colour.convert("I")).dtype)
torch.manual_seed(0)
print(T.RandomCrop.get_params(floats, (4, 5)), T.ColorJitter.get_params((1, 2), None, None, None))
x = floats.clone()
print(F.normalize(x, torch.tensor([0.5]), 2, inplace=True) is x, digest(x))
x = floats.clone().requires_grad_()
torch.nn.Sequential(T.Resize(5), T.CenterCrop(4), T.Normalize(0.5, 0.5))(x).sum().backward()
print(digest(x.grad))

prepare = v2.Compose([v2.ToImage(), v2.ToDtype(torch.float32, scale=True)])
prepare = pickle.loads(pickle.dumps(prepare))
show(prepare, colour, grey, pixels, levels[0])
image, label = prepare(Image.fromarray(pixels[:2, :2, 0]), torch.tensor(3))
print(image, label, type(image + 1).__name__, type(image.clone()).__name__)
print(type(v2.ToPureTensor()(image)).__name__, v2.RGB()(image).shape)
print(type(torch.utils.data.default_collate([image, image])).__name__)
torch.manual_seed(1)
sample = v2.RandomCrop(4)({"a": tv_tensors.Image(levels), "b": [colour, floats], "c": "text"})
print(*map(digest, (sample["a"], *sample["b"])), sample["c"], type(sample["a"]).__name__)
print(*map(digest, v2.Pad(1)(floats, floats)), digest(v2.functional.horizontal_flip(image)))

for call in (
    lambda: T.ToTensor()(floats),
    lambda: T.Resize(4)(pixels),
    lambda: T.Resize(4.5),
    lambda: T.Normalize(0.5, 0.5)(colour),
    lambda: T.Normalize(0.5, 0.5)(levels),
    lambda: T.Normalize(0.5, 0.0)(floats),
    lambda: T.Normalize((0.5, 0.5, 0.5), (1, 1, 1))(floats[:1]),
    lambda: T.RandomCrop(20)(colour),
    lambda: T.ColorJitter(hue=0.6),
    lambda: T.ColorJitter(-1),
    lambda: T.RandomRotation(-5),
    lambda: T.GaussianBlur(4),
    lambda: T.Pad(1, padding_mode="wrap"),
    lambda: T.ToPILImage()(floats[None]),
    lambda: F.adjust_contrast(floats[:2], 1),
    lambda: v2.RandomCrop(2)(colour, colour.resize((5, 5))),
    lambda: v2.RandomHorizontalFlip(2),
):
    try:
        call()
    except Exception as error:
        print(type(error).__name__, end=" ")
print()
