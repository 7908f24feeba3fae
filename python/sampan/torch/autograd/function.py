"""Ops with a gradient of the user's own."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any

from sampan._functions.grad_mode import GradMode
from sampan._generated import ops
from sampan._tensor.collector import GraphCallback
from sampan.torch._lifting import is_inexact, unwrap, wrap
from sampan.torch._tensor import Tensor

__all__ = ["Function", "FunctionCtx", "once_differentiable"]


def _is_among(x: object, others: Any) -> bool:
    return any(x is other for other in others)


def _tensors(values: Any) -> list[Any]:
    return [x for x in values if isinstance(x, Tensor)]


def _spread(tensors: list[Any], places: list[bool]) -> tuple[Any, ...]:
    """The tensors at the true `places`, with None between them."""
    unused = iter(tensors)
    return tuple(wrap(next(unused)) if is_tensor else None for is_tensor in places)


class FunctionCtx:
    """Carries what a function's forward pass leaves for its backward pass."""

    def __init__(self, needs_input_grad: tuple[bool, ...]) -> None:
        self.needs_input_grad = needs_input_grad
        self._to_save: tuple[Any, ...] = ()
        self._restored: tuple[Any, ...] | None = None
        self._constant: tuple[Any, ...] = ()
        self._dirty: tuple[Any, ...] = ()
        self._zero_filled = True

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        self._to_save = tensors

    @property
    def saved_tensors(self) -> tuple[Any, ...]:
        if self._restored is None:
            raise RuntimeError("saved_tensors: only backward can read them")
        return self._restored

    def mark_non_differentiable(self, *outputs: Tensor) -> None:
        self._constant = outputs

    def mark_dirty(self, *inputs: Tensor) -> None:
        """Names the inputs that `forward` has changed in place, and which it must return."""
        self._dirty = inputs

    def set_materialize_grads(self, value: bool) -> None:
        """Whether the gradient of an unused output is zeros, as at first, or None."""
        self._zero_filled = value


class Function:
    """A subclass has static `forward` and `backward` methods, and is called through `apply`.

    If it also has `setup_context(ctx, inputs, output)`, then `forward` takes no `ctx`.
    """

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("a Function must define forward")

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> Any:
        raise NotImplementedError("this Function does not define setup_context")

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        """Gets a gradient for each output, and returns one for each argument, or None."""
        raise NotImplementedError("a Function needs a backward method to give a gradient")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        name = type(self).__name__
        raise RuntimeError(f"{name}: call {name}.apply(...), and not an instance")

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        takes_ctx = cls.setup_context is Function.setup_context
        if kwargs or not takes_ctx:
            bound = signature(cls.forward).bind(*[None] * takes_ctx, *args, **kwargs)
            if not takes_ctx:
                bound.apply_defaults()
            args, kwargs = bound.args[takes_ctx:], bound.kwargs
            if _tensors(kwargs.values()):
                raise TypeError(f"{cls.__name__}: give tensors to apply by position")
        ctx = FunctionCtx(tuple(isinstance(x, Tensor) and x.requires_grad for x in args))
        is_recorded = ops.is_grad_enabled() and any(ctx.needs_input_grad)
        with GradMode(False):
            result = cls.forward(*[ctx] * takes_ctx, *args, **kwargs)
            if not takes_ctx:
                cls.setup_context(ctx, args, result)
        outputs = result if isinstance(result, tuple) else (result,)
        if is_recorded and _tensors(outputs):
            outputs = _record(cls, ctx, args, outputs)
        else:
            outputs = tuple(_constant(y, ctx) for y in outputs)
        return outputs if isinstance(result, tuple) else outputs[0]


def _constant(y: Any, ctx: FunctionCtx) -> Any:
    is_tracked = isinstance(y, Tensor) and y.requires_grad
    return y.detach() if is_tracked and not _is_among(y, ctx._dirty) else y


def _record(
    cls: type[Function], ctx: FunctionCtx, args: tuple[Any, ...], outputs: tuple[Any, ...]
) -> tuple[Any, ...]:
    name, saved, constant, dirty = cls.__name__, ctx._to_save, ctx._constant, ctx._dirty
    # The core keeps the saved tensors, so that it notices when one is changed in place.
    ctx._to_save = ctx._constant = ctx._dirty = ()
    if not all(x is None or isinstance(x, Tensor) for x in saved):
        raise TypeError(f"{name}: save_for_backward takes tensors; put other values on ctx itself")
    if not all(_is_among(x, args) and _is_among(x, outputs) for x in dirty):
        raise RuntimeError(f"{name}: a tensor given to mark_dirty must be an input and an output")
    in_saved, in_outputs = ([isinstance(x, Tensor) for x in xs] for xs in (saved, outputs))
    shapes = [x.shape if isinstance(x, Tensor) else None for x in args]

    def rule(grads: list[Any], restored: list[Any]) -> list[Any]:
        before, ctx._restored = ctx._restored, _spread(restored, in_saved)
        try:
            returned = cls.backward(ctx, *_spread(grads, in_outputs))
        finally:
            ctx._restored = before
        return _gradients(name, returned, shapes, ctx.needs_input_grad)

    # An input that comes back unchanged is still saved as the input.
    results = [
        y.detach() if _is_among(y, args) and not _is_among(y, dirty) else y
        for y in _tensors(outputs)
    ]
    tensors = unwrap([_tensors(args), results, _tensors(saved)])
    callback = GraphCallback(rule)
    recorded = ops.record_custom(
        name, tensors[0], tensors[1], tensors[2], callback, ctx._zero_filled
    )
    callback.kept_by(recorded[0])

    def finished(y: Any) -> Any:
        new = wrap(recorded.pop(0), f"{name}Backward")
        if _is_among(y, constant) or not is_inexact(unwrap(y)):
            return new.detach()
        return y.copy_(new) if _is_among(y, dirty) else new

    return tuple(finished(y) if isinstance(y, Tensor) else y for y in outputs)


def _gradients(name: str, returned: Any, shapes: list[Any], needed: tuple[bool, ...]) -> list[Any]:
    """Those of the tensors among the arguments, from what `backward` gave for all of them."""
    grads = returned if isinstance(returned, tuple) else (returned,)
    if len(grads) < len(shapes) or any(g is not None for g in grads[len(shapes) :]):
        raise RuntimeError(
            f"{name}: backward must return a gradient or None for each of the {len(shapes)} "
            f"arguments of forward, got {len(grads)}"
        )
    fitted = []
    for number, (g, shape, is_needed) in enumerate(zip(grads, shapes, needed, strict=False)):
        if shape is None and g is not None:
            raise RuntimeError(f"{name}: argument {number} is no tensor, so its gradient is None")
        if shape is not None:
            fitted.append(_summed_to(name, g, shape) if is_needed and g is not None else None)
    return fitted


def _summed_to(name: str, g: Any, shape: tuple[int, ...]) -> Any:
    """A gradient may have the shape to which its input was broadcast."""
    if not isinstance(g, Tensor):
        raise TypeError(f"{name}: backward must return tensors or None, got {type(g).__name__}")
    if g.shape == shape:
        return unwrap(g)
    padded = (1,) * (g.ndim - len(shape)) + tuple(shape)
    if len(padded) > g.ndim or any(n not in (1, m) for n, m in zip(padded, g.shape, strict=True)):
        raise RuntimeError(f"{name}: backward gave a gradient of {g.shape} for an input of {shape}")
    stretched = [axis for axis, size in enumerate(padded) if size == 1]
    return ops.sum(unwrap(g), stretched).reshape(list(shape))


class _Undifferentiable(Function):
    @staticmethod
    def forward(ctx: Any, value: Any, *sources: Any) -> Any:
        return value

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        raise RuntimeError("backward: this gradient comes from a once_differentiable function")


def once_differentiable(fn: Callable[..., Any]) -> Callable[..., Any]:
    """Marks a `backward` that records nothing, so that a second derivative through it fails."""

    @wraps(fn)
    def backward(ctx: FunctionCtx, *grads: Any) -> Any:
        with GradMode(False):
            result = fn(ctx, *grads)
        results = result if isinstance(result, tuple) else (result,)
        return tuple(_Undifferentiable.apply(g, *grads, *ctx.saved_tensors) for g in results)

    return backward
