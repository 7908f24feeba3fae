"""Reductions, scans, sorting and searching."""

from typing import Any

from op_row import both_ways, rows
from operands import ascending, booleans, constant, distinct, floats, integers

X, INTS, MASK = floats(1000, 768), integers(1000, 768), booleans(1000, 768)
ONES = constant(1000, 768, value=1)
NEAR_ONE = floats(1000, 768, low=0.99, high=1.01)
#: Rows of odd length have one median.
DISTINCT = distinct(300, 767)


def values_along_rows(op: Any, x: Any) -> Any:
    return op(x, 1).values


ROWS = [
    *rows("sum mean max min var norm", NEAR_ONE, tolerance=1e-3),
    *rows("sum mean max:amax argmax var cumsum", X, axis=0),
    *rows("sum mean nansum nanmean count_nonzero max:amax min:amin argmax argmin", X, axis=1),
    *rows("var std logsumexp vector_norm cumsum logcumsumexp cummax cummin diff", X, axis=1),
    *rows("trapezoid cumulative_trapezoid normalize", X, axis=1),
    *rows("sum max:amax", floats(100_000, 8), axis=1),
    *rows("mean", floats(8, 64, 40, 40), axis=(0, 2, 3)),
    *rows("sum max:amax cumsum", INTS, axis=1),
    *rows("sum max:amax", INTS.to("int32"), axis=1),
    *rows("sum", X.to("float16"), axis=1, tolerance=2e-3),
    *rows("prod cumprod", NEAR_ONE, 1),
    *rows("all any sum", MASK, axis=1),
    *rows("reduce_as:sum_to_size", X, floats(768), torch=lambda op, x, y: op(x, y.shape)),
    *rows("matrix_norm trace", X),
    *rows("dist cosine_similarity pairwise_distance", X, X),
    *rows("renorm", X, 2.0, 0, 1.0),
    *rows("cdist", floats(500, 64), floats(400, 64)),
    *rows("pdist", floats(400, 64)),
    *both_ways("softmax log_softmax", X, axis=-1),
    *rows("softmax", X, axis=0),
    *rows("softmax", X.to("float16"), axis=-1, tolerance=2e-3),
    *rows("softmin", X, axis=-1),
    *rows("sort", DISTINCT, torch=values_along_rows),
    *rows("argsort msort", DISTINCT),
    *rows("argsort", integers(300, 767, high=50), stable=True),
    *rows("topk", DISTINCT, k=5),
    *rows("topk", distinct(1, 50_257), k=50),
    *rows("topk", distinct(200_000), k=1000),
    *rows("kthvalue", DISTINCT, k=100),
    *rows("median nanmedian", DISTINCT, axis=1, torch=values_along_rows),
    *rows("quantile nanquantile", DISTINCT, 0.3, axis=1),
    *rows("mode", integers(300, 767, high=2), compare=lambda values, _: values),
    *rows("unique unique_consecutive bincount", integers(300_000)),
    *rows("histogram:histc", integers(500_000).to("float32"), 100, -0.5, 999.5),
    *rows("searchsorted", ascending(1000), floats(200_000)),
    *rows("bucketize", floats(200_000), ascending(100)),
    *rows("isin", integers(200_000), integers(100)),
    *rows("nonzero", MASK),
    *rows("allclose equal_all:equal", ONES, ONES),
    *rows("histogramdd", integers(100_000, 2).to("float32"), bins=[10, 10]),
]
