"""Adam and its variants."""

from collections.abc import Callable
from typing import Any

from sampan._tensor import Tensor
from sampan.optimizer._ruled import RuledOptimizer
from sampan.optimizer.optimizer import Clip, Decay, Group, Parameters, Rate

__all__ = ["Adam", "AdamW", "Adamax", "Lamb", "NAdam", "RAdam"]


class Adam(RuledOptimizer):
    """Moves by the gradient's running mean over its running root mean square."""

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        use_multi_tensor: bool = False,
        amsgrad: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._follow(
            "Adam", multi_precision, beta1=beta1, beta2=beta2, epsilon=epsilon, amsgrad=amsgrad
        )


class AdamW(RuledOptimizer):
    """Adam that shrinks the weights directly, of those names that `apply_decay_param_fun` picks."""

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        parameters: Parameters = None,
        weight_decay: float | Tensor = 0.01,
        use_lowprecision_moment: bool = False,
        lr_ratio: Callable[[Tensor], float] | None = None,
        apply_decay_param_fun: Callable[[str], bool] | None = None,
        grad_clip: Clip = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        amsgrad: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, None, grad_clip, name)
        self._follow(
            "AdamW",
            multi_precision,
            beta1=beta1,
            beta2=beta2,
            epsilon=epsilon,
            amsgrad=amsgrad,
            weight_decay=weight_decay,
        )
        self._lr_ratio, self._apply_decay_param_fun = lr_ratio, apply_decay_param_fun
        # `deepcopy` renames parameters, and the function knows only the names that they have now.
        self._names = {p: p.name for p in self._parameters()}
        if use_lowprecision_moment and any(p.itemsize == 2 for p in self._parameters()):
            raise NotImplementedError("AdamW: the moments always have at least 32 bits")

    def _regularize(self, group: Group) -> None:
        """A group's "weight_decay" is a setting of this rule, and not a penalty."""

    def _tailor(
        self, parameter: Tensor, rate: float, settings: dict[str, Any], group: Group
    ) -> tuple[float, dict[str, Any]]:
        decays = self._apply_decay_param_fun
        if decays and not decays(self._names.get(parameter, parameter.name)):
            settings = settings | {"weight_decay": 0}
        return rate * self._lr_ratio(parameter) if self._lr_ratio else rate, settings


class Adamax(RuledOptimizer):
    """Adam that divides by the largest recent gradient."""

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._follow("Adamax", beta1=beta1, beta2=beta2, epsilon=epsilon)


class Lamb(RuledOptimizer):
    """Adam whose move is scaled to the norm of each parameter."""

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        lamb_weight_decay: float = 0.01,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-6,
        parameters: Parameters = None,
        grad_clip: Clip = None,
        exclude_from_weight_decay_fn: Callable[[Tensor], bool] | None = None,
        multi_precision: bool = False,
        always_adapt: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, None, grad_clip, name)
        self._follow(
            "Lamb",
            multi_precision,
            lamb_weight_decay=lamb_weight_decay,
            beta1=beta1,
            beta2=beta2,
            epsilon=epsilon,
            always_adapt=always_adapt,
        )
        self._excludes = exclude_from_weight_decay_fn

    def _tailor(
        self, parameter: Tensor, rate: float, settings: dict[str, Any], group: Group
    ) -> tuple[float, dict[str, Any]]:
        excludes = group.get("exclude_from_weight_decay_fn", self._excludes)
        if excludes and excludes(parameter):
            settings = settings | {"lamb_weight_decay": 0}
        return rate, settings


class NAdam(RuledOptimizer):
    """Adam with Nesterov's momentum."""

    def __init__(
        self,
        learning_rate: Rate = 0.002,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        momentum_decay: float = 0.004,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._follow(
            "NAdam", beta1=beta1, beta2=beta2, epsilon=epsilon, momentum_decay=momentum_decay
        )


class RAdam(RuledOptimizer):
    """Adam that relies on the root mean square only as its samples add up."""

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._follow("RAdam", beta1=beta1, beta2=beta2, epsilon=epsilon)
