"""Lets NumPy's integers read on WebAssembly as they do on the 64-bit machines of tutorials.

There, the default integer is C's `long` and has 64 bits. Here it has 32, and "int32" names it too.
Pointing "int32" at C's `int`, which is as wide, leaves `long` to stand for int64 in a tensor.
Files spell both as "i4", so `long` is written with 64 bits, and "i4" is read as `int`.

Libraries keep NumPy's own `int32`, since pandas takes it for the type of every 32-bit array.
"""

import copyreg
import sys
from functools import wraps
from types import SimpleNamespace
from typing import Any

from sampan._environment.import_hooks import after_import
from sampan._environment.wheels import is_library


def _adapt_numpy(numpy: Any) -> None:
    find_attribute = numpy.__getattr__

    def attribute(name: str) -> Any:
        if name != "int32":
            return find_attribute(name)
        return numpy.long if is_library(sys._getframe(1)) else numpy.intc

    del numpy.int32
    numpy.__getattr__ = attribute
    numpy.sctypeDict["int32"] = numpy.intc
    # These are the dtypes that an array's repr leaves unsaid.
    numpy._core.arrayprint._typelessdata.append(numpy.int64)
    _adapt_files(numpy)


def _adapt_files(numpy: Any) -> None:
    # That module may be the very one that is importing NumPy, and so has no names yet.
    import sampan._bridge.numpy as exchange

    npy = numpy.lib.format
    read_dtype, write_array = npy.descr_to_dtype, npy.write_array

    @wraps(read_dtype)
    def descr_to_dtype(descr: Any) -> Any:
        return exchange.stored_dtype(read_dtype(descr))

    @wraps(write_array)
    def write(fp: Any, array: Any, *args: Any, **kwargs: Any) -> None:
        write_array(fp, exchange.as_stored(array), *args, **kwargs)

    def reduce_int32(dtype: Any) -> tuple[Any, ...]:
        constructor, (_, *flags), state = dtype.__reduce__()
        return constructor, ("int32", *flags), state

    npy.descr_to_dtype, npy.write_array = descr_to_dtype, write
    copyreg.pickle(type(numpy.dtype(numpy.intc)), reduce_int32)


def _adapt_random(random: Any) -> None:
    # `randint` and `choice` make their default integers by the name `np.int32`.
    numpy = random._bounded_integers.np
    random._bounded_integers.np = SimpleNamespace(**vars(numpy) | {"int32": numpy.long})


def _adapt_pandas(pandas: Any) -> None:
    numpy, select_dtypes = sys.modules["numpy"], pandas.DataFrame.select_dtypes
    also_meant = {"int64": numpy.long, "int": numpy.intc}

    def widened(kinds: Any) -> list[Any]:
        kinds = (
            [] if kinds is None else [*kinds] if pandas.api.types.is_list_like(kinds) else [kinds]
        )
        # A dtype's == would take `long` and `int` for the same.
        names = {getattr(kind, "__name__", None) or str(kind) for kind in kinds}
        return [*kinds, *(also for name, also in also_meant.items() if name in names)]

    @wraps(select_dtypes)
    def select(self: Any, include: Any = None, exclude: Any = None) -> Any:
        return select_dtypes(self, widened(include), widened(exclude))

    pandas.DataFrame.select_dtypes = select
    # pandas 2.3 takes C's `int` for 64 bits wherever it is not `int32`.
    factorizers = sys.modules["pandas.core.reshape.merge"]._factorizers
    factorizers[numpy.intc] = factorizers[numpy.long]


def adapt_integers() -> None:
    after_import("numpy", _adapt_numpy)
    after_import("numpy.random", _adapt_random)
    after_import("pandas", _adapt_pandas)
