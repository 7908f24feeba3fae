"""Random index expressions: the shape that each reads, and checksums of a read and two writes.

2,000 run on Paddle. The kinds that Paddle applies to the wrong axis run on PyTorch.
"""

import math
import random
import zlib

import paddle
import torch

dice = random.Random(2026)


def below(n):
    return int(dice.random() * n)


def position(size):
    return below(2 * size) - size


def mask(sizes, count):
    chosen = sorted(range(math.prod(sizes)), key=lambda _: dice.random())
    chosen = chosen[: count if count <= len(chosen) else 1]
    flat = [i in chosen for i in range(math.prod(sizes))]
    width = sizes[-1]
    return flat if len(sizes) == 1 else [flat[i : i + width] for i in range(0, len(flat), width)]


def part(kind, sizes, count):
    size = sizes[0]
    return {
        "integer": lambda: f"{position(size)}",
        "0-D": lambda: f"T({position(size)})",
        "slice": lambda: [":", ":", "1:", ":-1", "::2", ":2", "::-1"][below(7)],
        "list": lambda: f"{[position(size) for _ in range(count)]}",
        "column": lambda: f"T({[[position(size)] for _ in range(2)]})",
        "mask": lambda: f"{mask(sizes, count)}",
        "2-D mask": lambda: f"T({mask(sizes, count)})",
    }[kind]().replace(" ", "")


ARRAYS = {"list", "column", "mask", "2-D mask"}
KINDS = [*["integer", "slice", "list"] * 3, "0-D", "column", "mask", "mask", "2-D mask"]


def expression(shape):
    count, spans, parts = 1 + below(3), [], []
    while shape:
        kind = KINDS[below(len(KINDS) - (len(shape) == 1))]
        axes = 1 + (kind == "2-D mask")
        spans.append((kind, part(kind, shape[:axes], count)))
        shape = shape[axes:]
    start = below(len(spans) + 1)
    if below(3) == 0:
        spans[start : start + below(3)] = [("...", "...")]
    elif start:
        del spans[start:]
    for span in spans:
        parts += [("None", "None"), span] if below(8) == 0 else [span]
    return [kind for kind, _ in parts], ",".join(text for _, text in parts)


def paddle_is_right(kinds):
    arrays = [i for i, kind in enumerate(kinds) if kind in ARRAYS]
    if "2-D mask" in kinds and (len(arrays) > 1 or "..." in kinds):
        return False
    return kinds.count("None") <= 1 and "None" not in kinds[: max(arrays, default=0)]


def checksum(x):
    return f"{zlib.crc32(str([int(n) for n in x.flatten().tolist()]).encode()):x}"


def show(make, shape, text, fills=True):
    def counting(shape, sign):
        numbers = [sign * (1.0 + i) for i in range(math.prod(shape))]
        return make(numbers).reshape(shape)

    class Key:
        def __getitem__(self, key):
            return key

    key = eval(f"Key()[{text}]", {"Key": Key, "T": make})
    x, filled = counting(shape, 1), counting(shape, 1)
    picked = x[key]
    found = [list(picked.shape), checksum(picked)]
    x[key] = counting(found[0], -1)
    if fills:
        filled[key] = 0
    print(shape, text, *found, checksum(x), checksum(filled))


on_paddle = 0
while on_paddle < 2000:
    shape = [1 + below(4) for _ in range(2 + below(4))]
    kinds, text = expression(shape)
    arrays = [kind for kind in kinds if kind in ARRAYS]
    # Paddle crashes on a negative step beside an array, and PyTorch has no negative steps.
    if "::-1" in text and (arrays or not paddle_is_right(kinds)):
        continue
    # Paddle writes a number through a lone mask as if that were over the first axes.
    has_lone_mask = arrays in (["mask"], ["2-D mask"])
    if paddle_is_right(kinds):
        on_paddle += 1
        show(paddle.to_tensor, shape, text, fills=not has_lone_mask)
    if has_lone_mask or not paddle_is_right(kinds):
        show(torch.tensor, shape, text)
