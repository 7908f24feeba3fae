"""Each data set, read from small files that are made here."""

import gzip
import io
import os
import pickle
import struct
import tarfile

import numpy as np
import paddle
from paddle.text import datasets as text
from paddle.vision import datasets, transforms

dice = np.random.RandomState(0)


def archive(path, files):
    with tarfile.open(path, "w:gz") as tar:
        for name, contents in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(contents)
            tar.addfile(member, io.BytesIO(contents))
    return path


def field(value):
    kind = "tensor" if isinstance(value, paddle.Tensor) else "array" * isinstance(value, np.ndarray)
    values = np.array(value)
    digest = values.ravel() @ np.linspace(1, 2, values.size)
    return f"{kind or 'other'} {values.dtype} {values.shape} {digest:.6f}"


def show(dataset):
    print(type(dataset).__name__, len(dataset))
    for i in (0, -1):
        print(" ", type(dataset[i]).__name__, *map(field, dataset[i]))


for name, shape, top in (("images", (100, 28, 28), 256), ("labels", (100,), 10)):
    with gzip.open(name, "wb") as file:
        file.write(struct.pack(f">HBB{len(shape)}I", 0, 8, len(shape), *shape))
        file.write(dice.randint(top, size=shape, dtype="uint8").tobytes())
usual = (
    None,
    transforms.ToTensor(),
    transforms.Normalize([127.5], [127.5], "CHW"),
    transforms.Compose([transforms.Transpose(), transforms.Normalize([10], [2])]),
)
for backend in ("pil", "cv2"):
    for transform in usual:
        show(datasets.MNIST("images", "labels", transform=transform, backend=backend))
digits = datasets.FashionMNIST("images", "labels", "test", usual[2])
print(*map(field, next(iter(paddle.io.DataLoader(digits, batch_size=8)))))


def batch(key, count, protocol):
    pixels = dice.randint(256, size=(count, 3072), dtype="uint8")
    labels = dice.randint(10, size=count, dtype="uint8").tolist()
    return pickle.dumps({b"data": pixels, key: labels, b"coarse_labels": [1] * count}, protocol)


names = {"c/data_batch_2": 2, "c/test_batch": 4, "c/data_batch_1": 5}
ten = archive("ten", {name: batch(b"labels", n, protocol=n) for name, n in names.items()})
hundred = archive("100", {f"c/{name}": batch(b"fine_labels", 3, 3) for name in ("train", "test")})
for mode in ("train", "test"):
    for backend in ("pil", "cv2"):
        show(datasets.Cifar10(ten, mode, backend=backend))
        show(datasets.cifar.Cifar100(hundred, mode, usual[1], backend=backend))

np.savetxt("housing", dice.rand(11, 14) * 50)
reviews = {
    "aclImdb/train/neg/0_1.txt": b"A bad, BAD film.<br />So bad\r\n",
    "aclImdb/train/pos/0_9.txt": b"A good film; it's so good!",
    "aclImdb/train/unsup/0_0.txt": b"good good good good",
    "aclImdb/test/pos/1_8.txt": b"Its a film",
    "aclImdb/test/neg/1_2.txt": b"Not a good one",
}
for mode in ("train", "test"):
    show(paddle.text.UCIHousing("housing", mode))
    show(imdb := text.Imdb(archive("imdb", reviews), mode, cutoff=1))
    print(imdb.word_idx, imdb.docs)

for path in ("pets/dog/b.PNG", "pets/dog/pups/a.jpg", "pets/cat/z.png", "pets/cat/notes.txt"):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    open(path, "w").close()
pets = datasets.DatasetFolder("pets", loader=str.upper, transform=len)
print(pets.classes, pets.class_to_idx, pets.samples, pets.targets, list(pets))
print(list(datasets.ImageFolder("pets", loader=str, extensions=(".png", ".txt"))))
