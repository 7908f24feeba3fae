"""Gradient descent and its older refinements."""

from sampan.optimizer._ruled import RuledOptimizer
from sampan.optimizer.optimizer import Clip, Decay, Parameters, Rate

__all__ = ["ASGD", "SGD", "Adadelta", "Adagrad", "Momentum", "RMSProp", "Rprop"]


class SGD(RuledOptimizer):
    """Moves each parameter against its gradient."""

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        multi_precision: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._follow("SGD", multi_precision)


class Momentum(RuledOptimizer):
    """Moves with a velocity, to which each gradient adds."""

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        momentum: float = 0.9,
        parameters: Parameters = None,
        use_nesterov: bool = False,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        multi_precision: bool = False,
        rescale_grad: float = 1.0,
        use_multi_tensor: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._follow(
            "Momentum",
            multi_precision,
            momentum=momentum,
            use_nesterov=use_nesterov,
            rescale_grad=rescale_grad,
        )


class Adagrad(RuledOptimizer):
    """Divides each gradient by the root of the sum of its squares so far."""

    def __init__(
        self,
        learning_rate: Rate,
        epsilon: float = 1e-6,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
        initial_accumulator_value: float = 0.0,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._follow(
            "Adagrad", epsilon=epsilon, initial_accumulator_value=initial_accumulator_value
        )


class Adadelta(RuledOptimizer):
    """Scales each gradient by the size of recent moves over that of recent gradients."""

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        epsilon: float = 1e-6,
        rho: float = 0.95,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._follow("Adadelta", epsilon=epsilon, rho=rho)


class RMSProp(RuledOptimizer):
    """Divides each gradient by its recent root mean square, or if `centered` its deviation."""

    def __init__(
        self,
        learning_rate: Rate,
        rho: float = 0.95,
        epsilon: float = 1e-6,
        momentum: float = 0.0,
        centered: bool = False,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._follow("RMSProp", rho=rho, epsilon=epsilon, momentum=momentum, centered=centered)


class Rprop(RuledOptimizer):
    """Moves by the gradient's sign alone, in steps that grow for as long as it stays the same."""

    def __init__(
        self,
        learning_rate: float = 0.001,
        learning_rate_range: tuple[float, float] = (1e-5, 50),
        parameters: Parameters = None,
        etas: tuple[float, float] = (0.5, 1.2),
        grad_clip: Clip = None,
        multi_precision: bool = False,
        name: str | None = None,
    ) -> None:
        (low, high), (shrink, grow) = learning_rate_range, etas
        if not 0 < low <= learning_rate <= high:
            raise ValueError(
                f"Rprop: learning_rate must be in a positive range, got {learning_rate} and "
                f"{learning_rate_range}"
            )
        if not 0 < shrink < 1 < grow:
            raise ValueError(f"Rprop: etas must be positive, and on each side of 1, got {etas}")
        super().__init__(learning_rate, parameters, None, grad_clip, name)
        self._follow(
            "Rprop", multi_precision, min_rate=low, max_rate=high, eta_minus=shrink, eta_plus=grow
        )


class ASGD(RuledOptimizer):
    """Moves against the mean of the last `batch_num` gradients."""

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        batch_num: int = 1,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        multi_precision: bool = False,
        name: str | None = None,
    ) -> None:
        if batch_num < 1:
            raise ValueError(f"ASGD: batch_num must be positive, got {batch_num}")
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._follow("ASGD", multi_precision, batch_num=batch_num)
