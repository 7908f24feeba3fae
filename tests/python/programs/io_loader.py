"""Data sets, samplers and loaders, with the orders that Paddle draws."""

import random

import numpy as np
import paddle
from paddle import io


def plain(batch):
    if isinstance(batch, paddle.Tensor):
        return f"{batch.dtype}{list(batch.shape)} {batch.stop_gradient} {batch.tolist()}"
    if isinstance(batch, dict):
        return {key: plain(field) for key, field in batch.items()}
    return type(batch)(map(plain, batch)) if isinstance(batch, (list, tuple)) else batch


def show(title, dataset, **options):
    random.seed(1)
    np.random.seed(2)
    paddle.seed(3)
    loader = io.DataLoader(dataset, **options)
    print(title)
    for start in (loader.__iter__, loader):
        for batch in start():
            print(" ", plain(batch))


class Made(io.Dataset):
    def __init__(self, make, count=5):
        self.make, self.count = make, count

    def __getitem__(self, i):
        return self.make(i)

    def __len__(self):
        return self.count


class Stream(io.IterableDataset):
    def __init__(self, first, last, shared=False):
        self.first, self.last, self.shared = first, last, shared

    def __iter__(self):
        worker = io.get_worker_info()
        start, step = (worker.id, worker.num_workers) if self.shared else (0, 1)
        yield from (np.int64([i]) for i in range(self.first + start, self.last, step))


numbers = Made(int, 7)
show("numbers", Made(lambda i: (i, i / 2, i > 2, np.float32(i), np.uint8(i))), batch_size=3)
show(
    "arrays",
    Made(lambda i: [np.full(2, i, "float32"), np.array(i, "int64"), f"n{i}"]),
    batch_size=3,
)
show("nested", Made(lambda i: {"a": [i, -i], "b": {"c": np.ones(1) * i}}), batch_size=4)
show("tensors", Made(lambda i: paddle.to_tensor([i / 2], stop_gradient=False)), batch_size=4)
table = paddle.arange(10, dtype="float32").reshape([5, 2])
table.stop_gradient = False
show("tables", io.TensorDataset([table, paddle.arange(5)]), batch_size=2, shuffle=True)
show("one table", io.TensorDataset([table]), batch_size=2, shuffle=True, drop_last=True)
show("unbatched", Made(lambda i: (np.int64([i, i]), i, i / 2), 2), batch_size=None)
show("collate_fn", numbers, batch_size=4, collate_fn=lambda b: (np.int64(b) * 2, len(b), "x"))
show("list", [(np.int64([i]), i) for i in range(3)], batch_size=2)
sampler = io.BatchSampler(sampler=io.RandomSampler(numbers, True, 5), batch_size=2)
show("batch_sampler", numbers, batch_sampler=sampler)

show("stream", Stream(0, 5), batch_size=2, drop_last=True)
show("chain", io.ChainDataset([Stream(0, 2), Stream(7, 9)]), batch_size=3)
show("each worker reads it all", Stream(0, 3), batch_size=2, num_workers=2)
show("workers share it", Stream(0, 8, shared=True), batch_size=2, num_workers=3)


def halve(number):
    stream = io.get_worker_info().dataset
    stream.first, stream.last = 3 * number, 3 * number + 3


show("worker_init_fn", Stream(0, 6), batch_size=2, num_workers=2, worker_init_fn=halve)
noisy = Made(lambda i: (i, random.randrange(99), np.random.randint(99), io.get_worker_info().id))
show("workers draw", noisy, batch_size=2, shuffle=True, num_workers=2)

np.random.seed(4)
paddle.seed(5)
print(list(io.SequenceSampler(numbers)), list(io.RandomSampler(numbers, num_samples=3)))
print(list(io.RandomSampler(numbers, generator=iter([4, 2]))))
print(list(io.SubsetRandomSampler([10, 20, 30, 40])))
print(list(io.WeightedRandomSampler(np.array([0.1, 0, 3, 1]), 8)))
print(list(io.WeightedRandomSampler(np.array([1, 2, 3, 4]), 3, replacement=False)))
for lengths in ([4, 3], [0.5, 0.25, 0.25]):
    print([list(part) for part in io.random_split(numbers, lengths)])
for drop_last in (False, True):
    for rank in range(3):
        sampler = io.DistributedBatchSampler(Made(int, 13), 2, 3, rank, True, drop_last)
        print(len(sampler), list(sampler), list(sampler))
print(list(io.DistributedBatchSampler(numbers, 3)), len(io.DataLoader(numbers, batch_size=3)()))
joined = io.ConcatDataset([Made(int, 2), Made(int, 0), Made(str, 3)])
print(len(joined), [joined[i] for i in range(-5, 5)])
print(io.ComposeDataset([Made(lambda i: (i, -i)), Made(str)])[3], io.Subset(numbers, [6, 1])[0])

random.seed(6)
reader = paddle.reader
for made in (
    paddle.batch(reader.shuffle(lambda: range(8), 5), 3),
    paddle.batch(lambda: range(5), 2, drop_last=True),
    reader.firstn(reader.buffered(reader.cache(lambda: range(9)), 2), 3),
    reader.chain(lambda: "ab", lambda: "c"),
    reader.map_readers(pow, lambda: [2, 3], lambda: [4, 2]),
    reader.xmap_readers(abs, lambda: [-1, -2], 2, 2, order=True),
    reader.compose(lambda: [(1, 2), (3, 4)], lambda: "abc", check_alignment=False),
):
    print(list(made()), list(made()))

for wrong in (
    lambda: io.DataLoader(numbers, batch_size=0),
    lambda: io.DataLoader(numbers, num_workers=-1),
    lambda: io.DataLoader(numbers, batch_sampler=sampler, shuffle=True),
    lambda: io.DataLoader(Stream(0, 1), shuffle=True),
    lambda: io.BatchSampler(),
    lambda: io.BatchSampler(sampler=[1], shuffle=True),
    lambda: io.RandomSampler(numbers, num_samples=8),
    lambda: io.RandomSampler([]),
    lambda: next(iter(io.WeightedRandomSampler([1, -1], 1))),
    lambda: next(iter(io.WeightedRandomSampler([1, 0], 2, False))),
    lambda: io.random_split(numbers, [3, 3]),
    lambda: io.ComposeDataset([numbers, Made(int)]),
    lambda: io.ChainDataset([numbers]),
    lambda: io.ConcatDataset([]),
    lambda: io.TensorDataset([table, paddle.ones([2])]),
    lambda: joined[5],
    lambda: list(reader.compose(lambda: "a", lambda: "ab")()),
):
    try:
        wrong()
    except Exception as error:
        print(type(error).__name__)
