"""Comparisons of whole tensors, choices by a mask, and questions about dtypes."""

from typing import Any

import sampan as paddle
from sampan import Tensor
from sampan._generated import ops
from sampan._tensor.data import as_dtype
from sampan.torch._forms import offer, offer_all
from sampan.torch._lifting import made_by
from sampan.torch._promotion import check_fits, kind_of, promote, result_dtype, same_dtype
from sampan.torch._types import DTYPES


def _need_mask(name: str, mask: Tensor) -> Tensor:
    if ops.element_type(mask) is not paddle.bool:
        raise RuntimeError(f"{name}: the mask must be of bool, got {mask.dtype.value}")
    return mask


@offer("where", method=False)
def _where(condition: Tensor, input: Any = None, other: Any = None) -> Any:
    if input is None and other is None:
        return tuple(ops.atleast_1d(condition).nonzero().unbind(1))
    if input is None or other is None:
        raise TypeError("where: give both input and other, or neither")
    mask = condition.astype("bool") if condition.dtype is paddle.uint8 else condition
    return ops.where(_need_mask("where", mask), *promote(input, other))


offer("where", function=False)(lambda input, condition, other: _where(condition, input, other))


@offer("masked_fill", in_place=True)
def _masked_fill(input: Tensor, mask: Tensor, value: Any) -> Tensor:
    is_tensor = isinstance(value, Tensor)
    if is_tensor and value.ndim > 0:
        raise RuntimeError(f"masked_fill: the value must be 0-D, got the shape {list(value.shape)}")
    check_fits("masked_fill", input.dtype, value)
    filler = value.astype(input.dtype) if is_tensor else ops.full([], value, input.dtype)
    filled = ops.where(_need_mask("masked_fill", mask), filler, input)
    return made_by(f"MaskedFillBackward{int(is_tensor)}", filled)


@offer("masked_scatter", in_place=True)
def _masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    same_dtype("masked_scatter", input, source)
    spread = ops.broadcast_tensors([input, _need_mask("masked_scatter", mask)])
    return ops.masked_scatter(spread[0], spread[1], source)


@offer("isclose")
def _isclose(
    input: Tensor, other: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Tensor:
    if rtol < 0 or atol < 0:
        raise RuntimeError(f"isclose: the tolerances must not be negative, got {rtol} and {atol}")
    x, y = ops.broadcast_tensors(same_dtype("isclose", input, other))
    return ops.isclose(x, y, rtol, atol, equal_nan)


@offer("allclose")
def _allclose(input: Tensor, other: Tensor, *tolerances: Any, **options: Any) -> bool:
    return bool(_isclose(input, other, *tolerances, **options).all())


@offer("equal")
def _equal(input: Tensor, other: Tensor) -> bool:
    return input.shape == other.shape and bool(ops.equal(*promote(input, other)).all())


@offer("isin", method=False)
def _isin(
    elements: Any, test_elements: Any, *, assume_unique: bool = False, invert: bool = False
) -> Tensor:
    x, tests = promote(elements, test_elements)
    return ops.isin(x, tests, assume_unique, invert)


offer_all(
    {
        "masked_select": lambda input, mask: ops.masked_select(
            input, _need_mask("masked_select", mask)
        ),
        "is_nonzero": lambda input: bool(input),
        "is_floating_point": lambda input: ops.is_floating_point(input),
        "is_complex": lambda input: ops.is_complex(input),
        "is_signed": lambda input: DTYPES[input.dtype.value].is_signed,
        "is_same_size": lambda input, other: input.shape == other.shape,
    }
)
offer_all(
    {
        "result_type": lambda tensor, other: DTYPES[result_dtype(tensor, other).value],
        "promote_types": lambda type1, type2: DTYPES[ops.common_dtype(type1, type2).value],
        "can_cast": lambda from_, to: kind_of(as_dtype(from_)) <= kind_of(as_dtype(to)),
    },
    method=False,
)
