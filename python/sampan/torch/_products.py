"""Products of vectors and matrices, and distances."""

from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from sampan import Tensor
from sampan._functions import autocast
from sampan._generated import ops
from sampan.torch._complex import conj
from sampan.torch._forms import Body, offer, offer_all
from sampan.torch._lifting import METHODS, lift, made_by
from sampan.torch._promotion import FLOAT, kind_of, need_inexact, promote, same_dtype

_MATMUL_NODES = {(1, 1): "DotBackward0", (2, 1): "MvBackward0", (2, 2): "MmBackward0"}
_MATMUL_NODES[1, 2] = "SqueezeBackward4"


def multiplied(name: str, op: Body, *tensors: Tensor) -> Any:
    """`op` of tensors of one dtype, in that dtype. Paddle widens a product of integers."""
    if any(autocast.current()) and all(map(ops.is_floating_point, tensors)):
        return op(*tensors)
    dtype = ops.element_type(same_dtype(name, *tensors)[0])
    product = op(*tensors)
    return product if kind_of(dtype) >= FLOAT else product.astype(dtype)


@offer("matmul")
def matmul(input: Tensor, other: Tensor) -> Any:
    node = _MATMUL_NODES.get((input.ndim, other.ndim), "UnsafeViewBackward0")
    return made_by(node, multiplied("matmul", ops.matmul, input, other))


METHODS["__matmul__"] = METHODS["matmul"]
METHODS["__rmatmul__"] = lift(lambda input, other: matmul(other, input))


def _check_ndim(name: str, ndim: tuple[int, int], x: Tensor, y: Tensor) -> None:
    if (found := (x.ndim, y.ndim)) != ndim:
        raise RuntimeError(f"{name}: the tensors must have {ndim} dimensions, got {found}")


def _product(name: str, ndim: tuple[int, int], x: Tensor, y: Tensor) -> Any:
    """A matrix product that does not broadcast."""
    _check_ndim(name, ndim, x, y)
    if ndim[0] == 3 and x.shape[0] != y.shape[0]:
        raise RuntimeError(f"{name}: the batches must agree, got {x.shape[0]} and {y.shape[0]}")
    return multiplied(name, ops.matmul, x, y)


def multi_dot(tensors: Sequence[Tensor]) -> Any:
    return multiplied("multi_dot", lambda *factors: ops.multi_dot(factors), *tensors)


@offer("inner")
def _inner(input: Tensor, other: Tensor) -> Any:
    if input.ndim == 0 or other.ndim == 0:
        return made_by("MulBackward0", ops.multiply(*promote(input, other)))
    return multiplied("inner", ops.inner, input, other)


@offer("cross")
def cross(input: Tensor, other: Tensor, dim: int | None = None) -> Tensor:
    """Without `dim`, along the first axis of size 3."""
    axis = next((i for i, size in enumerate(input.shape) if size == 3), 0) if dim is None else dim
    if input.ndim != other.ndim or input.shape[axis] != 3 or other.shape[axis] != 3:
        got = f"{list(input.shape)} and {list(other.shape)}"
        raise RuntimeError(f"cross: both need as many axes, and 3 along dim, got {got}")
    x, y = ops.broadcast_tensors(same_dtype("cross", input, other))
    return ops.cross(x, y, axis)


@offer("outer ger")
def _outer(input: Tensor, vec2: Tensor) -> Tensor:
    _check_ndim("outer", (1, 1), input, vec2)
    return ops.multiply(*promote(input[:, None], vec2))


def _added(name: str, input: Tensor, product: Tensor, beta: Any, alpha: Any) -> Tensor:
    """`beta * input + alpha * product`. With a `beta` of 0, not even NaN in `input` counts."""
    if any(autocast.current()) and product.itemsize == 2 and ops.is_floating_point(input):
        input = ops.astype(input, product.dtype)
    same_dtype(name, input, product)
    if ops.broadcast_shape(input.shape, product.shape) != product.shape:
        shapes = f"{list(product.shape)}, got {list(input.shape)}"
        raise RuntimeError(f"{name}: input must broadcast to the shape {shapes}")
    if kind_of(input.dtype) < FLOAT:
        beta, alpha = int(beta), int(alpha)
    kept = ops.where(ops.full([], False), input, 0) if beta == 0 else input
    total = ops.add(kept if beta == 1 else kept * beta, product if alpha == 1 else product * alpha)
    return total.astype(input.dtype)


def _total(products: Tensor) -> Tensor:
    return products.sum(0, products.dtype).astype(products.dtype)


offer_all(
    {
        "addmm": lambda input, mat1, mat2, *, beta=1, alpha=1: _added(
            "addmm", input, _product("addmm", (2, 2), mat1, mat2), beta, alpha
        ),
        "addmv": lambda input, mat, vec, *, beta=1, alpha=1: _added(
            "addmv", input, _product("addmv", (2, 1), mat, vec), beta, alpha
        ),
        "baddbmm": lambda input, batch1, batch2, *, beta=1, alpha=1: _added(
            "baddbmm", input, _product("baddbmm", (3, 3), batch1, batch2), beta, alpha
        ),
        "addbmm": lambda input, batch1, batch2, *, beta=1, alpha=1: _added(
            "addbmm", input, _total(_product("addbmm", (3, 3), batch1, batch2)), beta, alpha
        ),
    },
    in_place=True,
)
offer_all(
    {
        "dot": lambda input, tensor: _product("dot", (1, 1), input, tensor),
        "vdot": lambda input, other: _product("vdot", (1, 1), conj(input), other),
        "mv": lambda input, vec: _product("mv", (2, 1), input, vec),
        "mm": lambda input, mat2: _product("mm", (2, 2), input, mat2),
        "bmm": lambda input, mat2: _product("bmm", (3, 3), input, mat2),
        "kron": lambda input, other: ops.kron(*promote(input, other)),
    }
)
offer("pdist", method=False)(lambda input, p=2.0: ops.pdist(input, p))
offer("chain_matmul", method=False)(lambda *matrices: multi_dot(matrices))


@offer("addr", in_place=True)
def _addr(input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    x, product = promote(input, _outer(vec1, vec2))
    return _added("addr", x, product, beta, alpha)


@offer("dist")
def _dist(input: Tensor, other: Tensor, p: float = 2) -> Tensor:
    x, y = promote(input, other)
    return ops.dist(need_inexact("dist", x), y, p)


@offer("cdist", method=False)
def _cdist(
    x1: Tensor,
    x2: Tensor,
    p: float = 2.0,
    compute_mode: str = "use_mm_for_euclid_dist_if_necessary",
) -> Tensor:
    same_dtype("cdist", x1, x2)
    return ops.cdist(x1, x2, p, compute_mode)


@offer("tensordot", method=False)
def _tensordot(a: Tensor, b: Tensor, dims: Any = 2) -> Any:
    axes = dims.tolist() if isinstance(dims, Tensor) else dims
    if not isinstance(axes, int):
        axes = axes[0] if len(axes) == 1 else [list(side) for side in axes]
    return multiplied("tensordot", lambda x, y: ops.tensordot(x, y, axes), a, b)


def _letters(subscripts: Sequence[Any]) -> str:
    alphabet = ascii_uppercase + ascii_lowercase
    if any(i is not ... and not 0 <= i < len(alphabet) for i in subscripts):
        raise RuntimeError(f"einsum: subscripts must be in [0, 51], got {subscripts}")
    return "".join("..." if i is ... else alphabet[i] for i in subscripts)


@offer("einsum", method=False)
def _einsum(*args: Any) -> Tensor:
    """Takes an equation and then the tensors, or each tensor followed by its subscripts."""
    if len(args) < 2:
        raise TypeError("einsum: give an equation and at least one tensor")
    if isinstance(args[0], str):
        equation, *operands = args
        operands = list(args[1]) if isinstance(args[1], (list, tuple)) else operands
    else:
        equation = ",".join(map(_letters, args[1::2]))
        equation += f"->{_letters(args[-1])}" if len(args) % 2 else ""
        operands = list(args[:-1:2])
    tensors = promote(*operands)
    inputs, arrow, output = "".join(equation.split()).partition("->")
    if arrow and "..." in inputs and "..." not in output:
        # PyTorch adds up the axes that the result leaves out, and Paddle wants them kept.
        kept = ops.einsum(f"{inputs}->...{output}", tensors)
        result = ops.sum(kept[None], range(1 + kept.ndim - len(output)))
    else:
        result = ops.einsum(equation, tensors)
    return result if kind_of(tensors[0].dtype) >= FLOAT else result.astype(tensors[0].dtype)
