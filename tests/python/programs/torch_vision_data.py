import io as streams
import pickle
import struct
import zlib
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torchvision import datasets, io, ops, transforms, utils

random = np.random.RandomState(0)


def pixels(*shape):
    return random.randint(0, 256, shape, "uint8")


def write(name, contents):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(contents)


def digest(image):
    array = np.asarray(image)
    return array.shape, str(array.dtype), zlib.crc32(array.tobytes())


def refusal(call, *args, **kwargs):
    try:
        call(*args, **kwargs)
    except Exception as error:
        return type(error).__name__


for kind in datasets.MNIST, datasets.FashionMNIST:
    for part, n in ("train", 5), ("t10k", 3):
        stem = f"data/{kind.__name__}/raw/{part}"
        header = struct.pack(">4I", 2051, n, 28, 28)
        write(f"{stem}-images-idx3-ubyte", header + pixels(n, 28, 28).tobytes())
        write(f"{stem}-labels-idx1-ubyte", struct.pack(">2I", 2049, n) + bytes(range(n)))
    both = transforms.Compose([transforms.ToTensor(), transforms.Normalize(0.5, 0.5)])
    train, test = kind("data", True, both, abs, download=True), kind("data", train=False)
    print(train, test, train.classes, train.class_to_idx[train.classes[3]], sep="\n")
    print(digest(train.data), train.targets, test[-1][0].mode, digest(test[-1][0]), test[-1][1])
    images, labels = next(iter(torch.utils.data.DataLoader(train, 4)))
    print(images.shape, images[3, 0, 5, :3], labels)
    test.data, test.targets = test.data[test.targets > 0], test.targets[test.targets > 0]
    test.transform = transforms.ToTensor()
    print(len(test), test[0][0].dtype, test[0][1])

# torchvision accepts only the published files.
datasets.cifar.check_integrity = lambda *_: True
for name in (*(f"data_batch_{i}" for i in range(1, 6)), "test_batch"):
    batch = {"data": pixels(2, 3072), "labels": [len(name) % 3, 1]}
    write(f"data/cifar-10-batches-py/{name}", pickle.dumps(batch, 2))
write("data/cifar-10-batches-py/batches.meta", pickle.dumps({"label_names": ["a", "b"]}, 2))
for name in "train", "test":
    batch = {"data": pixels(3, 3072), "fine_labels": [2, 0, 1], "coarse_labels": [0, 0, 0]}
    write(f"data/cifar-100-python/{name}", pickle.dumps(batch, 2))
write("data/cifar-100-python/meta", pickle.dumps({"fine_label_names": ["x", "y", "z"]}, 2))
for kind in datasets.CIFAR10, datasets.CIFAR100:
    for is_train in True, False:
        found = kind("data", is_train)
        print(found, digest(found.data), found.targets, found.class_to_idx, digest(found[1][0]))

Path("pets/dog/young").mkdir(parents=True)
Path("pets/cat").mkdir()
Image.fromarray(pixels(6, 8, 3)).save("pets/dog/b.png")
Image.fromarray(pixels(6, 8, 4)).save("pets/dog/young/a.PNG")
Image.fromarray(pixels(6, 8)).save("pets/cat/c.png")
Image.fromarray(pixels(6, 8, 3)).quantize(256).save("pets/cat/d.png")
write("pets/cat/notes.txt", b"notes")
pets = datasets.ImageFolder("pets", transforms.PILToTensor())
print(pets, pets.class_to_idx, pets.targets, [Path(path).name for path, _ in pets.imgs])
print([digest(image) for image, _ in pets])
notes = datasets.DatasetFolder("pets", len, (".txt",), allow_empty=True)
print(list(notes), refusal(datasets.DatasetFolder, "pets", len, (".txt",)))
print(refusal(datasets.ImageFolder, "pets/cat"), refusal(datasets.DatasetFolder, "pets", len))

for path, _ in pets.samples:
    modes = io.ImageReadMode.UNCHANGED, io.image.ImageReadMode.RGB
    print([digest(io.read_image(path, mode)) for mode in modes])
print(digest(io.read_image("pets/dog/b.png", "RGB_ALPHA")))
io.write_png(pets[0][0], "out.png")
print(digest(io.decode_image(io.read_file("out.png"))), digest(io.decode_image("out.png")))
io.write_jpeg(torch.full((3, 8, 8), 90, dtype=torch.uint8), "out.jpg")
print(digest(io.read_image("out.jpg")), digest(io.read_image("out.jpg", io.ImageReadMode.GRAY)))
print(refusal(io.read_image, "none.png"), refusal(io.read_image, "pets/cat/notes.txt"))

batch = torch.from_numpy(pixels(5, 1, 3, 4)) / 128 - 1
for options in (
    {},
    {"nrow": 2, "padding": 1, "pad_value": 0.5},
    {"normalize": True, "nrow": 3, "padding": 0},
    {"normalize": True, "scale_each": True},
    {"normalize": True, "value_range": (-0.5, 0.5)},
):
    grid = utils.make_grid(batch, **options)
    utils.save_image(batch, file := streams.BytesIO(), "png", **options)
    print(grid.shape, grid[1, 3, 2:9], digest(Image.open(file)))
print([utils.make_grid(x).shape for x in (batch[0], batch[0, 0], list(batch[:2]))])

corners = torch.from_numpy(pixels(12, 2)) / 32
boxes = torch.cat([corners, corners + 2 + torch.from_numpy(pixels(12, 2)) / 64], 1)
scores = torch.from_numpy(pixels(12)) / 256
print(ops.nms(boxes, scores, 0.2), ops.batched_nms(boxes, scores, torch.arange(12) % 2, 0.2))
print(ops.nms(boxes[:0], scores[:0], 0.5), ops.nms(boxes[[0, 0]], torch.ones(2), 0.5))
print(ops.box_iou(boxes[:3], boxes[3:8]), ops.box_iou(boxes[:2].long(), boxes[:2].long()))
print(ops.box_area(boxes[:3]), ops.box_convert(boxes[:2], "xyxy", "cxcywh"))
print(ops.box_convert(boxes[:2].long(), "xywh", "xyxy"))
x = (torch.from_numpy(pixels(2, 1, 7, 7)) / 16).requires_grad_()
table = torch.cat([torch.tensor([[1.0], [0.0], [1.0]]), boxes[:3]], 1)
for layer in ops.RoIPool((2, 2), 0.5), ops.RoIAlign(2, 0.5, -1), ops.RoIAlign((1, 2), 0.7, 2, True):
    pooled = layer(x, table)
    print(layer, pooled.detach().flatten(), layer(x, [boxes[:1], boxes[1:3]]).detach().flatten())
    print(torch.autograd.grad(pooled.sum(), x)[0].sum((1, 2)))
