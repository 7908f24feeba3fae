"""Ops that copy, gather and scatter elements, and views, whose time is that of a call."""

from typing import Any

from op_row import rows
from operands import booleans, complexes, floats, integers, permutations

X, ROW, VECTOR = floats(1000, 768), floats(768), floats(700)
IMAGES, NARROW, MASK = floats(8, 64, 40, 40), floats(100_000, 3), booleans(1000, 768)
PICKS, ORDER, ORDERS = integers(1000), permutations(1000), permutations(1000, 768)
PAIRS = integers(100_000, 2, high=768)


def copied(op: Any, *arguments: Any) -> Any:
    return op(*arguments).contiguous()


def each_cloned(op: Any, *arguments: Any) -> Any:
    return [part.clone() for part in op(*arguments)]


def axis_first(op: Any, x: Any, index: Any, axis: int) -> Any:
    return op(x, axis, index)


COPIED: dict[str, Any] = {"sampan": copied, "torch": copied, "note": "copied"}

ROWS = [
    *rows("clone assign:clone tril triu rot90 fftshift ifftshift", X),
    *rows("contiguous", X, sampan=lambda op, x: op(x.T), torch=lambda op, x: op(x.T)),
    *rows("transpose:permute", IMAGES, [0, 2, 3, 1], **COPIED),
    *rows("transpose:permute", floats(8, 128, 12, 64), [0, 2, 1, 3], **COPIED),
    *rows("expand", ROW, [1000, 768], **COPIED),
    *rows("concat stack hstack vstack dstack column_stack", [X, X]),
    *rows("block_diag", [floats(400, 400)] * 2, torch=lambda op, xs: op(*xs)),
    *rows("concat stack", [X, X], axis=1),
    *rows("concat", [NARROW, NARROW], axis=1),
    *rows("concat", [IMAGES, IMAGES], axis=1),
    *rows("flip", X, [0], note="rows"),
    *rows("flip", X, [1], note="columns"),
    *rows("roll", X, 5, 1),
    *rows("tile repeat", floats(250, 384), [4, 2]),
    *rows("repeat_interleave", floats(1000, 192), 4, axis=1),
    *[
        row
        for mode in ("constant", "reflect", "replicate", "circular")
        for row in rows("pad", IMAGES, [1, 1, 1, 1], mode=mode)
    ],
    *rows("zeropad2d:pad", IMAGES, [1, 1, 1, 1]),
    *rows("pixel_shuffle pixel_unshuffle channel_shuffle", IMAGES, 2),
    *rows("diag diagflat diag_embed", VECTOR),
    *rows("diagonal_scatter", X, ROW),
    *rows("select_scatter", X, ROW, 0, 5),
    *rows(
        "slice_scatter",
        *(X, floats(1000, 384), [1], [0], [384], [1]),
        torch=lambda op, x, y, *_: op(x, y, 1, 0, 384),
    ),
    *rows("cartesian_prod", [VECTOR, VECTOR], torch=lambda op, xs: op(*xs)),
    *rows("combinations", VECTOR),
    *rows("vander:.vander", floats(20_000, low=-1, high=1), 16),
    *rows("index_select gather:index_select", X, PICKS, 0, torch=axis_first, note="rows"),
    *rows("index_select", X, permutations(768), 1, torch=axis_first, note="columns"),
    *rows("index_select", NARROW, permutations(100_000), 0, torch=axis_first),
    *rows("take_along_axis:gather", X, ORDERS, 1, torch=axis_first),
    *rows("index_sample:gather", X, ORDERS, torch=lambda op, x, i: op(x, 1, i)),
    *rows("take", X, integers(200_000, high=768_000)),
    *rows("gather_nd:Tensor.__getitem__", X, PAIRS, torch=lambda op, x, i: op(x, i.unbind(1))),
    *rows("masked_select", X, MASK),
    *rows("masked_scatter", X, MASK, X),
    *rows("put_along_axis:scatter", X, ORDERS, X, 1, torch=lambda op, x, i, y, a: op(x, a, i, y)),
    *rows("scatter_add", X, 1, ORDERS, X),
    *rows("scatter_reduce", X, 1, ORDERS, X, "amax"),
    *rows("scatter:index_copy", X, ORDER, X, torch=lambda op, x, i, y: op(x, 0, i, y)),
    *rows("index_add", X, PICKS, 0, X, torch=lambda op, x, i, a, y: op(x, a, i, y)),
    *rows("index_fill", X, integers(300), 0, 1.0, torch=lambda op, x, i, a, y: op(x, a, i, y)),
    *rows("index_put", X, [ORDER], X),
    *rows(
        "scatter_nd_add:index_put",
        *(X, PAIRS, floats(100_000)),
        torch=lambda op, x, i, y: op(x, i.unbind(1), y, accumulate=True),
    ),
    *rows("one_hot", integers(5000, high=100), 100),
    *rows("flatten ravel squeeze t matrix_transpose:adjoint diagonal atleast_2d", X, note="view"),
    *rows("reshape view:Tensor.view", X, [768, 1000], note="view"),
    *rows("unsqueeze", X, 0, note="view"),
    *rows("unflatten", X, 1, [12, 64], note="view"),
    *rows("swapaxes moveaxis", X, 0, 1, note="view"),
    *rows("permute", X, [1, 0], note="view"),
    *rows("narrow", X, 1, 0, 384, note="view"),
    *rows("unbind", IMAGES, note="view"),
    *rows("as_real:view_as_real", complexes(1000, 768), note="view"),
    # Paddle's forms of these give copies, where PyTorch's give views.
    *rows("expand_as", ROW, X, torch=copied),
    *rows("real imag", complexes(1000, 768), torch=copied),
    *rows("chunk split:chunk tensor_split", X, 3, 1, torch=each_cloned),
    *rows("hsplit vsplit", X, 2, torch=each_cloned),
    *rows("unstack:unbind", IMAGES, torch=each_cloned),
    *rows("view_as", X, floats(768, 1000), note="view"),
    *rows(
        "unfold:Tensor.unfold", X, 1, 16, 8, sampan=lambda _, x, *rest: x.unfold(*rest), note="view"
    ),
    *rows("split_with_sizes", X, [400, 600], note="view"),
    *rows("as_complex:view_as_complex", floats(1000, 768, 2), note="view"),
    *rows(
        "slice:narrow",
        X,
        [1],
        [100],
        [500],
        torch=lambda op, x, *_: op(x, 1, 100, 400),
        note="view",
    ),
]
