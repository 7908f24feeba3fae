"""The layers of batch normalisation."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from sampan._generated import nn_functional, ops
from sampan._tensor import Tensor
from sampan.nn._parameter import ParamAttr, ParamAttrLike
from sampan.nn.initializer import Constant
from sampan.nn.layer.layers import Layer

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike


def check_rank(layer: Layer, x: Tensor, ranks: tuple[int, ...]) -> None:
    if ranks and x.ndim not in ranks:
        wanted = " or ".join(map(str, ranks))
        raise ValueError(
            f"{type(layer).__name__}: the input needs {wanted} axes, got the shape {list(x.shape)}"
        )


class _Running(Layer):
    """Paddle keeps the running moments as parameters that are not trainable, and not as buffers."""

    def __init__(
        self,
        size: int,
        dtype: DTypeLike,
        weight_attr: ParamAttrLike,
        bias_attr: ParamAttrLike,
        mean_name: str | None,
        variance_name: str | None,
    ) -> None:
        super().__init__(dtype="float32" if dtype == "float16" else dtype)
        self.weight = self.create_parameter([size], weight_attr, default_initializer=Constant(1.0))
        self.bias = self.create_parameter([size], bias_attr, is_bias=True)
        self._mean, self._variance = (
            self.create_parameter([size], ParamAttr(name, Constant(start), trainable=False))
            for name, start in ((mean_name, 0.0), (variance_name, 1.0))
        )

    def _normalize(self, x: Tensor, data_format: str, use_global_stats: bool | None) -> Tensor:
        tensors = (x, self._mean, self._variance, self.weight, self.bias)
        return ops.batch_norm(
            *tensors, self.training, self._momentum, self._epsilon, data_format, use_global_stats
        )


class _BatchNormBase(_Running):
    #: The ranks of input that it takes, if not all, and its default format.
    _ranks: ClassVar[tuple[int, ...]] = ()
    _default_format: ClassVar[str] = "NCHW"

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        weight_attr: ParamAttrLike = None,
        bias_attr: ParamAttrLike = None,
        data_format: str | None = None,
        use_global_stats: bool | None = None,
        name: str | None = None,
    ) -> None:
        names = (name and f"{name}_mean", name and f"{name}_variance")
        super().__init__(num_features, ops.get_default_dtype(), weight_attr, bias_attr, *names)
        self._num_features, self._momentum, self._epsilon = num_features, momentum, epsilon
        self._data_format = data_format or self._default_format
        self._use_global_stats, self._name = use_global_stats, name

    def forward(self, input: Tensor) -> Tensor:
        check_rank(self, input, self._ranks)
        return self._normalize(input, self._data_format, self._use_global_stats)

    def extra_repr(self) -> str:
        text = f"num_features={self._num_features}, momentum={self._momentum}"
        text += f", epsilon={self._epsilon}"
        if self._data_format != "NCHW":
            text += f", data_format={self._data_format}"
        return f"{text}, name={self._name}" if self._name else text


class BatchNorm1D(_BatchNormBase):
    """Standardises each feature of vectors, or each channel of signals, over the batch."""

    _ranks, _default_format = (2, 3), "NCL"


class BatchNorm2D(_BatchNormBase):
    """Standardises each channel of images over the batch."""

    _ranks = (4,)


class BatchNorm3D(_BatchNormBase):
    """Standardises each channel of volumes over the batch."""

    _ranks, _default_format = (5,), "NCDHW"


class SyncBatchNorm(_BatchNormBase):
    """Batch normalisation by the moments of the batches of all processes."""

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        weight_attr: ParamAttrLike = None,
        bias_attr: ParamAttrLike = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        # Paddle saves a weight and a bias even where it is told to have none.
        weight, bias = (
            ParamAttr(trainable=False) if a is False else a for a in (weight_attr, bias_attr)
        )
        super().__init__(num_features, momentum, epsilon, weight, bias, data_format, None, name)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or self._use_global_stats or ops.get_world_size() == 1:
            return super().forward(x)
        tensors = (x, self._mean, self._variance, self.weight, self.bias)
        return ops.sync_batch_norm(*tensors, self._momentum, self._epsilon, self._data_format)

    @classmethod
    def convert_sync_batchnorm(cls, layer: Layer) -> Layer:
        """`layer` with each batch norm replaced by one of these, which shares its parameters."""
        if not isinstance(layer, _BatchNormBase):
            for name, child in list(layer.named_children()):
                layer.add_sublayer(name, cls.convert_sync_batchnorm(child))
            return layer
        settings = (layer._num_features, layer._momentum, layer._epsilon)
        twin = cls(*settings, False, False, layer._data_format)
        twin.training, twin._use_global_stats = layer.training, layer._use_global_stats
        for name, parameter in layer.named_parameters():
            setattr(twin, name, parameter)
        return twin


class BatchNorm(_Running):
    """The older layer, for any rank, which may end in the activation named `act`."""

    def __init__(
        self,
        num_channels: int,
        act: str | None = None,
        is_test: bool = False,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        param_attr: ParamAttrLike = None,
        bias_attr: ParamAttrLike = None,
        dtype: DTypeLike = "float32",
        data_layout: str = "NCHW",
        in_place: bool = False,
        moving_mean_name: str | None = None,
        moving_variance_name: str | None = None,
        do_model_average_for_mean_and_var: bool = True,
        use_global_stats: bool = False,
        trainable_statistics: bool = False,
    ) -> None:
        if act is not None and act not in nn_functional.__all__:
            raise ValueError(f"BatchNorm: act must name an activation, such as relu, got {act!r}")
        super().__init__(
            num_channels, dtype, param_attr, bias_attr, moving_mean_name, moving_variance_name
        )
        for moment in (self._mean, self._variance):
            moment.do_model_average = do_model_average_for_mean_and_var
        self._act, self._momentum, self._epsilon = act, momentum, epsilon
        self._data_layout, self._in_place = data_layout, in_place
        self._use_global_stats, self._trainable_statistics = use_global_stats, trainable_statistics
        self.training = not is_test

    def forward(self, input: Tensor) -> Any:
        measures = (self.training or self._trainable_statistics) and not self._use_global_stats
        y = self._normalize(input, self._data_layout, not measures)
        return getattr(nn_functional, self._act)(y) if self._act else y
