import random
from collections import OrderedDict, namedtuple

import numpy as np
import torch
from torch.utils import data

Point = namedtuple("Point", "x y")
table = data.TensorDataset(torch.arange(14.0).reshape(7, 2), torch.arange(7))


class Stream(data.IterableDataset):
    def __iter__(self):
        worker = data.get_worker_info()
        return iter(range(worker.id, 7, worker.num_workers) if worker else range(7))

    def __len__(self):
        return 7


class InBulk(data.Dataset):
    def __getitems__(self, keys):
        return [key * 10 for key in keys]

    def __len__(self):
        return 3


class Negated(data.Subset):
    def __getitem__(self, index):
        return -super().__getitem__(index)

    def __getitems__(self, indices):
        return [self[index] for index in indices]


print(len(table), table[2], table[1:3])
both = table + data.Subset(table, [6, 0])
print(type(both).__name__, len(both), both.cumulative_sizes, both[7], both[-1])
print(data.Subset(table, [6, 0, 3])[[0, 2]], list(Stream() + Stream()), len(Stream() + Stream()))
print(data.StackDataset("ab", [1, 2])[1], data.StackDataset(a="ab", b=[1, 2])[0])

for batch in [
    [1, 2],
    [1.5, 2],
    [True, False],
    ["a", "b"],
    [("a", 1), ("b", 2)],
    [[1, 2.0], [3, 4.0]],
    [Point(1, 2), Point(3, 4)],
    [{"a": 1, "b": {"c": "x"}}, {"a": 2, "b": {"c": "y"}}],
    [np.ones(2, "float32"), np.zeros(2, "float32")],
    [np.float32(1), np.float32(2)],
    [np.uint8(1), np.uint8(2)],
    [torch.tensor(1), torch.tensor(2)],
    [range(2), range(2)],
]:
    print(data.default_collate(batch))
print(type(data.default_collate([OrderedDict(a=1)])).__name__)
print(data.default_convert((np.ones(1), 2, "a", {"k": np.int64(3)}, Point(np.zeros(1), 1))))

for dataset, options in [
    (table, {"batch_size": 4}),
    (table, {"batch_size": 4, "drop_last": True}),
    (table, {"batch_size": 4, "collate_fn": len}),
    (table, {"batch_sampler": [[6, -1], [0]]}),
    (table, {"batch_sampler": [iter([1, 2]), torch.tensor([3])]}),
    (table, {"sampler": [[1, 2]], "batch_size": None}),
    (data.Subset(table, torch.tensor([3, 1])), {"batch_size": 2}),
    (data.Subset(data.Subset(table, range(2, 7)), [3, 1]), {"batch_size": 2}),
    (data.Subset(InBulk(), [2, 1]), {"batch_size": 2}),
    (Negated(range(5), [4, 2]), {"batch_size": 2}),
    (torch.arange(3), {"batch_size": 2}),
    ([np.ones(1), np.zeros(1)], {"batch_size": None}),
    (Stream(), {"batch_size": 3}),
    (Stream(), {"batch_size": 3, "drop_last": True}),
    (Stream(), {"batch_size": None}),
]:
    loader = data.DataLoader(dataset, **options)
    print(len(loader), loader.batch_size, list(loader))


class Flawed(data.Dataset):
    def __getitem__(self, index):
        return 6 // index

    def __len__(self):
        return 2


for workers in 0, 1:
    batches = iter(data.DataLoader(Flawed(), num_workers=workers))
    try:
        next(batches)
    except ZeroDivisionError:
        print(list(batches))

for attempt in [
    lambda: data.DataLoader([], shuffle=True),
    lambda: data.DataLoader(table, batch_size=0),
    lambda: data.DataLoader(table, num_workers=-1),
    lambda: data.DataLoader(table, shuffle=True, sampler=[1]),
    lambda: data.DataLoader(table, 2, batch_sampler=[[1]]),
    lambda: data.DataLoader(Stream(), shuffle=True),
    lambda: setattr(data.DataLoader(table), "batch_size", 2),
    lambda: list(data.DataLoader(table, sampler=[7])),
    lambda: data.default_collate([None]),
    lambda: data.default_collate([(1, 2), (1,)]),
    lambda: data.default_collate([torch.ones(1), torch.ones(2)]),
    lambda: data.default_collate([np.ones(1), np.ones(2)]),
    lambda: data.TensorDataset(torch.ones(2), torch.ones(3)),
    lambda: data.random_split(table, [2, 2]),
]:
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__)


def show(name, draw):
    """Also shows how far the draws have moved the global generator and one of the caller's."""
    torch.manual_seed(3)
    own = torch.Generator().manual_seed(4)
    print(name, draw(own), torch.randint(99, (2,)), torch.randint(99, (2,), generator=own))


def two_passes(dataset, **options):
    loader = data.DataLoader(dataset, batch_size=3, **options)
    return [[batch.tolist() for batch in loader] for _ in range(2)]


class Noise(data.Dataset):
    def __getitem__(self, index):
        return torch.tensor([int(torch.randint(99, ())), random.randrange(99), index])

    def __len__(self):
        return 4


class Seeds(Noise):
    def __getitem__(self, index):
        seeds = torch.initial_seed(), data.get_worker_info().seed
        return torch.tensor([*(seed % 99 for seed in seeds), random.randrange(99)])


class NumPyNoise(Noise):
    def __getitem__(self, index):
        return int(np.random.rand() * 99)


seven = range(7)
for name, draw in {
    "seeds": lambda _: two_passes(Seeds(), num_workers=2, worker_init_fn=random.seed),
    "plain": lambda _: two_passes(seven),
    "shuffle": lambda _: two_passes(seven, shuffle=True),
    "generator": lambda g: two_passes(seven, shuffle=True, generator=g),
    "unread": lambda _: len(iter(data.DataLoader(seven, shuffle=True))),
    "unread workers": lambda _: len(iter(data.DataLoader(seven, shuffle=True, num_workers=1))),
    "workers": lambda _: two_passes(seven, shuffle=True, num_workers=2),
    "persistent": lambda _: two_passes(seven, shuffle=True, num_workers=2, persistent_workers=True),
    "noise": lambda _: two_passes(Noise(), num_workers=2),
    "numpy noise": lambda _: two_passes(NumPyNoise(), num_workers=2),
    "stream": lambda _: two_passes(Stream(), num_workers=2),
    "longer": lambda g: list(data.RandomSampler(seven, num_samples=9, generator=g)),
    "replacement": lambda _: list(data.RandomSampler(seven, True, 34)),
    "subset": lambda _: two_passes(seven, sampler=data.SubsetRandomSampler([1, 3, 5, 6])),
    "weighted": lambda _: list(data.WeightedRandomSampler([1, 5, 2], 9)),
    "weighted once": lambda g: list(data.WeightedRandomSampler([1, 5, 2, 3], 3, False, g)),
    "split": lambda _: [part.indices for part in data.random_split(seven, [5, 2])],
    "shares": lambda g: [part.indices for part in data.random_split(seven, [0.4, 0.3, 0.3], g)],
}.items():
    show(name, draw)
