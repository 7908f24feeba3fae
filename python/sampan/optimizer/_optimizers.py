from collections.abc import Iterable
from dataclasses import dataclass

from sampan._generated import ops
from sampan._tensor import Tensor


class Optimizer:
    """Changes parameters by their gradients. `weight_decay` is the coefficient of an L2 penalty."""

    def __init__(
        self,
        learning_rate: float,
        parameters: Iterable[Tensor] | None = None,
        weight_decay: float | None = None,
    ) -> None:
        name = type(self).__name__
        if parameters is None:
            raise AttributeError(
                f"{name}: give the tensors to train, as parameters=net.parameters()"
            )
        if isinstance(parameters, Tensor):
            raise TypeError(f"{name}: parameters must be a list of tensors, got one tensor")
        self._parameter_list = list(dict.fromkeys(parameters))
        self._weight_decay = float(weight_decay or 0)
        self.set_lr(learning_rate)

    def get_lr(self) -> float:
        return self._learning_rate

    def set_lr(self, value: float) -> None:
        self._learning_rate = float(value)

    def step(self) -> None:
        """Updates each parameter that has a gradient."""
        raise NotImplementedError(f"{type(self).__name__} must define step")

    def clear_grad(self, set_to_zero: bool = True) -> None:
        """Clears the gradients, since each backward pass adds to them."""
        for parameter in self._parameter_list:
            parameter.clear_gradient(set_to_zero)


class SGD(Optimizer):
    def __init__(
        self,
        learning_rate: float = 0.001,
        parameters: Iterable[Tensor] | None = None,
        weight_decay: float | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay)

    def step(self) -> None:
        for parameter in self._parameter_list:
            ops.sgd_step(parameter, self._learning_rate, self._weight_decay)


@dataclass
class _Moments:
    first: Tensor
    second: Tensor
    steps: int = 0


class Adam(Optimizer):
    def __init__(
        self,
        learning_rate: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        parameters: Iterable[Tensor] | None = None,
        weight_decay: float | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay)
        ops.check_adam(beta1, beta2, epsilon)
        self._settings = (beta1, beta2, epsilon, self._weight_decay)
        self._moments = [
            _Moments(ops.zeros_like(p), ops.zeros_like(p)) for p in self._parameter_list
        ]

    def step(self) -> None:
        for parameter, m in zip(self._parameter_list, self._moments, strict=True):
            m.steps += ops.adam_step(
                parameter, m.first, m.second, m.steps + 1, self._learning_rate, *self._settings
            )
