"""Parameters, and how they are described and made."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from sampan._bridge.place import moved
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._tensor.data import as_dtype, from_data
from sampan.nn import initializer as initializers
from sampan.nn._lazy import is_lazy, pending_steps
from sampan.nn.initializer import Initializer
from sampan.utils import unique_name

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike, Ints


class Parameter(Tensor):
    """A tensor that a layer lists and an optimizer trains. It shares the elements of a tensor."""

    persistable = True
    regularizer: Any = None
    need_clip = True
    do_model_average: bool | None = None
    is_distributed = False

    def __init__(
        self, data: object = None, requires_grad: bool = True, *, name: str | None = None
    ) -> None:
        tensor = (
            data
            if isinstance(data, Tensor)
            else moved(from_data([] if data is None else data, None))
        )
        self._take(ops.detach(tensor))
        self._name = name or unique_name.generate("_eager_param_base")
        self.trainable = requires_grad
        #: Its "learning_rate" multiplies the optimizer's.
        self.optimize_attr = {"learning_rate": 1.0}

    @property
    def trainable(self) -> bool:
        return not self.stop_gradient

    @trainable.setter
    def trainable(self, trainable: bool) -> None:
        if not isinstance(trainable, bool):
            raise ValueError(f"trainable must be a bool, got {trainable!r}")
        self.stop_gradient = not trainable

    def initialize(self) -> None:
        """Gives a parameter that was made under `LazyGuard` the values of its initializer."""
        if not (steps := vars(self).pop("_pending_steps", None)):
            raise AssertionError("initialize: only a parameter of a LazyGuard can, and only once")
        ops.set_data(self, ops.zeros_like(self))
        for step in steps:
            step(self)

    def _is_initialized(self) -> bool:
        return not ops.is_blank(self)

    def __deepcopy__(self, memo: dict[int, object]) -> Parameter:
        name = self.name + unique_name.generate("_deepcopy")
        elements = (
            ops.blank_tensor(self.shape, self.dtype) if ops.is_blank(self) else ops.clone(self)
        )
        copy = memo[id(self)] = Parameter(elements, self.trainable, name=name)
        settings = {k: v for k, v in vars(self).items() if k != "_name"}
        vars(copy).update(deepcopy(settings, memo))
        return copy

    def __repr__(self) -> str:
        shown = "Tensor(Not initialized)" if ops.is_blank(self) else super().__repr__()
        return f"Parameter containing:\n{shown}"


def setting_of(tensor: Tensor, name: str, default: Any) -> Any:
    """`getattr`, without the slow search for a hint when a plain tensor lacks the attribute."""
    try:
        return object.__getattribute__(tensor, name)
    except AttributeError:
        return default


def checkpoint_name(tensor: Tensor) -> str | None:
    """The name that the tensor has in the checkpoint that was last loaded into it or made of it.

    An optimizer's state in that checkpoint is under this name, whatever the tensor's own.
    """
    return vars(tensor).get("_checkpoint_name")


def set_checkpoint_name(tensor: Tensor, name: str | None) -> None:
    vars(tensor)["_checkpoint_name"] = name


def _is_regularizer(value: object) -> bool:
    return any(cls.__name__ == "WeightDecayRegularizer" for cls in type(value).__mro__)


@dataclass(eq=False)
class ParamAttr:
    """How a layer is to name, initialize and train one of its parameters."""

    name: str | None = None
    initializer: Initializer | None = None
    learning_rate: float = 1.0
    regularizer: Any = None
    trainable: bool = True
    do_model_average: bool = True
    need_clip: bool = True

    def __post_init__(self) -> None:
        if self.initializer is not None and not callable(self.initializer):
            raise TypeError(f"ParamAttr: initializer must be callable, got {self.initializer!r}")
        if self.name == "":
            raise ValueError("ParamAttr: name must not be empty")

    @staticmethod
    def _to_attr(arg: object) -> Any:
        """The `ParamAttr` that `arg` is short for, or False for no parameter."""
        if arg is False or isinstance(arg, ParamAttr):
            return arg
        if arg is None or arg is True:
            return ParamAttr()
        if isinstance(arg, str):
            return ParamAttr(arg or None)
        if isinstance(arg, Initializer):
            return ParamAttr(initializer=arg)
        if _is_regularizer(arg):
            return ParamAttr(regularizer=arg)
        raise TypeError(
            "create_parameter: attr must be a ParamAttr, a name, an initializer, a regularizer "
            f"or a bool, got {arg!r}"
        )


#: What a layer takes as `weight_attr` or `bias_attr`.
ParamAttrLike: TypeAlias = ParamAttr | Initializer | str | bool | None


def _apply(initializer: Initializer, parameter: Tensor) -> None:
    initializer(parameter, None)


def new_parameter(
    owner: str,
    shape: Ints,
    dtype: DTypeLike | None,
    given: ParamAttrLike,
    is_bias: bool,
    default_initializer: Initializer | None,
) -> Parameter | None:
    """A parameter that is named after `owner`, or None if `given` is False."""
    if not (attr := ParamAttr._to_attr(given)):
        return None
    if isinstance(shape, list | tuple) and any(size < 0 for size in shape):
        raise AssertionError(f"create_parameter: sizes must not be negative, got {shape}")
    name = attr.name or unique_name.generate(f"{owner}.{'b' if is_bias else 'w'}")
    start = (ops.blank_tensor if is_lazy() else ops.zeros)(shape, dtype and as_dtype(dtype))
    parameter = Parameter(start, bool(attr.trainable), name=name)
    initializer = attr.initializer or initializers.choose(is_bias, default_initializer)
    if is_lazy():
        pending_steps(parameter).append(partial(_apply, initializer))
    else:
        initializer(parameter, None)
    unique_name.claim(name)
    parameter.optimize_attr["learning_rate"] = attr.learning_rate
    parameter.regularizer, parameter.need_clip = attr.regularizer, attr.need_clip
    parameter.do_model_average = attr.do_model_average
    return parameter


def create_parameter(
    shape: Ints,
    dtype: DTypeLike,
    name: str | None = None,
    attr: ParamAttr | None = None,
    is_bias: bool = False,
    default_initializer: Initializer | None = None,
) -> Any:
    """A parameter that belongs to no layer until it is assigned to one."""
    owner = name or unique_name.generate("create_parameter")
    return new_parameter(owner, shape, dtype, attr or name, is_bias, default_initializer)
