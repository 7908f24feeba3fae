"""Modules that take a size from their first input."""

from inspect import signature
from typing import Any

from sampan._functions.grad_mode import GradMode
from sampan.torch.nn.modules.module import Module
from sampan.torch.nn.parameter import UninitializedBuffer, UninitializedParameter, is_lazy

__all__ = ["LazyModuleMixin"]


class LazyModuleMixin(Module):
    """The first call runs `initialize_parameters`, and turns the module into `cls_to_become`."""

    cls_to_become: type[Module] | None = None
    _is_initialized = False

    def initialize_parameters(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define initialize_parameters")

    def has_uninitialized_params(self) -> bool:
        return any(map(is_lazy, (*self._parameters.values(), *self._buffers.values())))

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if not self._is_initialized:
            with GradMode(False):
                self.initialize_parameters(*args, **kwargs)
            if self.has_uninitialized_params():
                raise RuntimeError(f"{type(self).__name__}: a parameter is still without a shape")
            self._is_initialized = True
            if self.cls_to_become is not None:
                self.__class__ = self.cls_to_become  # type: ignore[assignment]
        return Module.__call__(self, *args, **kwargs)


class LazyLayer(LazyModuleMixin):
    """A layer of `nn` that is built with an input size of 0, and then forgets its shapes."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for table, kind in (
            (self._parameters, UninitializedParameter),
            (self._buffers, UninitializedBuffer),
        ):
            for name, tensor in table.items():
                if tensor is not None and tensor.ndim:
                    table[name] = kind(device=tensor.device, dtype=tensor.dtype)
        self._is_built = True

    def reset_parameters(self) -> None:
        # Drawing numbers for the stand-ins would change those of every later layer.
        if "_is_built" in vars(self) and not self.has_uninitialized_params():
            super().reset_parameters()  # type: ignore[misc]

    def _materialize(self, **shapes: Any) -> None:
        """Does nothing if `load_state_dict` has given the tensors their shapes and values."""
        if self.has_uninitialized_params():
            for name, shape in shapes.items():
                if is_lazy(tensor := getattr(self, name)):
                    tensor.materialize(shape)
            self.reset_parameters()


def lazy_form(layer: type[Module], base: type[LazyLayer], **defaults: Any) -> type[LazyLayer]:
    """The class that takes the arguments of `layer` but the first, some with other `defaults`."""
    this, size, *others = signature(layer.__init__).parameters.values()
    taken = [p.replace(default=defaults.get(p.name, p.default)) for p in others]
    outline = signature(layer.__init__).replace(parameters=[this, *taken])

    def __init__(self: LazyLayer, *args: Any, **kwargs: Any) -> None:
        given = outline.bind(self, *args, **kwargs).arguments
        del given["self"]
        base.__init__(self, 0, **defaults | given)

    __init__.__signature__ = outline  # type: ignore[attr-defined]
    members = {
        "__init__": __init__,
        "__doc__": f"A `{layer.__name__}` that takes `{size.name}` from its first input.",
        "__module__": layer.__module__,
        "cls_to_become": layer,
    }
    return type(f"Lazy{layer.__name__}", (base, layer), members)
