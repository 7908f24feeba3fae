"""The part of `Model` that takes one batch at a time, and saves and loads."""

import os
import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

from sampan import _files, distributed, jit
from sampan._bridge.dtype import DType
from sampan._functions.grad_mode import GradMode
from sampan._functions.listed import listed
from sampan._tensor import Tensor, to_tensor
from sampan.metric import Metric
from sampan.nn import Layer
from sampan.nn._parameter import set_checkpoint_name
from sampan.static import InputSpec

if TYPE_CHECKING:
    from sampan.hapi._precision import MixedPrecision


def _tensors(values: object) -> list[Tensor]:
    return [to_tensor(value) for value in listed(values)]


def _arrays(values: object) -> list[Any]:
    return [_array(value) if isinstance(value, Tensor) else value for value in listed(values)]


def _array(x: Tensor) -> Any:
    """NumPy has no bfloat16, and would take its bits for integers."""
    return (x.astype("float32") if x.dtype is DType.bfloat16 else x).numpy()


class Steps:
    def __init__(self, network: Layer) -> None:
        if not isinstance(network, Layer):
            raise TypeError(f"Model: the network must be a Layer, got {type(network).__name__}")
        self.network, self.mode = network, "train"
        self._parallel: Layer | None = None
        self._optimizer: Any = None
        self._amp: MixedPrecision | None = None
        self._loss: Callable[..., Any] | None = None
        self._metrics: list[Metric] = []
        self._inputs: list[InputSpec] = []
        #: The shapes and dtypes of the latest batch's inputs.
        self._latest: list[tuple[list[int], DType]] = []

    def prepare(
        self,
        optimizer: object = None,
        loss: Callable[..., Any] | None = None,
        metrics: Metric | Sequence[Metric] | None = None,
        amp_configs: str | dict[str, Any] | None = None,
    ) -> None:
        """The loss and the metrics are given the network's outputs, and then the labels."""
        if loss is not None and not callable(loss):
            raise TypeError(f"prepare: loss must be a layer or a function, got {loss!r}")
        for metric in listed(metrics):
            if not isinstance(metric, Metric):
                raise AssertionError(f"prepare: each metric must be a Metric, got {metric!r}")
        if amp_configs:
            from sampan.hapi._precision import MixedPrecision

            self._amp = MixedPrecision(amp_configs, self.network, optimizer)
        else:
            self._amp = None
        if distributed.is_initialized() and not isinstance(self.network, distributed.DataParallel):
            self._parallel = distributed.DataParallel(self.network)
        self._optimizer, self._loss, self._metrics = optimizer, loss, listed(metrics)

    def parameters(self, *args: Any, **kwargs: Any) -> Any:
        return self.network.parameters(*args, **kwargs)

    def train_batch(self, inputs: object, labels: object = None, update: bool = True) -> Any:
        """The losses, paired with the metrics if there are any. Gradients add up until `update`."""
        self._require_prepared("train_batch")
        fields = self._forward("train", inputs) + _tensors(labels)
        losses = self._losses(fields)
        total = sum(losses[1:], losses[0])
        (self._amp.scaler.scale(total) if self._amp else total).backward()
        if update:
            self._update()
        return self._results(losses, fields)

    @GradMode(enabled=False)
    def eval_batch(self, inputs: object, labels: object = None) -> Any:
        """The losses or the metrics, or the pair of them."""
        fields = self._forward("eval", inputs) + _tensors(labels)
        return self._results(self._losses(fields), fields)

    @GradMode(enabled=False)
    def predict_batch(self, inputs: object) -> list[Any]:
        """The network's outputs, as arrays."""
        return _arrays(self._forward("test", inputs))

    def _require_prepared(self, op: str) -> None:
        if self._optimizer is None or self._loss is None:
            raise AssertionError(f"{op}: call prepare with an optimizer and a loss first")

    def _forward(self, mode: str, inputs: object) -> list[Tensor]:
        self.mode = mode
        (self.network.train if mode == "train" else self.network.eval)()
        network = self.network if self._parallel is None else self._parallel
        tensors = _tensors(inputs)
        self._latest = [(x.shape, x.dtype) for x in tensors]
        with self._casting():
            return listed(network(*tensors))

    def _casting(self) -> AbstractContextManager[None]:
        return self._amp.block(self.mode == "train") if self._amp else nullcontext()

    def _losses(self, fields: list[Tensor]) -> list[Tensor]:
        with self._casting():
            return [] if self._loss is None else listed(self._loss(*fields))

    def _update(self) -> None:
        if self._amp:
            self._amp.scaler.step(self._optimizer)
            self._amp.scaler.update()
        else:
            self._optimizer.step()
        self.network.clear_gradients()
        # It may also train what is outside the network, such as a loss's parameters.
        self._optimizer.clear_grad()

    @GradMode(enabled=False)
    def _results(self, losses: list[Tensor], fields: list[Tensor]) -> Any:
        metrics = [metric.update(*_arrays(metric.compute(*fields))) for metric in self._metrics]
        return (_arrays(losses), metrics) if losses and metrics else _arrays(losses) or metrics

    def save(self, path: str | os.PathLike[str], training: bool = True) -> None:
        """Writes `path`.pdparams, and .pdopt and .pdscaler for an optimizer and a scaler.

        Without `training`, it exports the network to `path`.onnx instead. In a job, only process 0
        writes.
        """
        if distributed.get_rank() > 0:
            return
        if not training:
            seen = [InputSpec([None, *shape[1:]], dtype) for shape, dtype in self._latest]
            jit.save(self.network, path, self._inputs or seen or None)
            return
        stem = os.fspath(path)
        _files.save(self.network.state_dict(), f"{stem}.pdparams")
        if self._optimizer is None:
            return
        # An older file would be taken for the state that goes with these weights.
        if (state := self._optimizer.state_dict()) or os.path.isfile(f"{stem}.pdopt"):
            _files.save(state, f"{stem}.pdopt")
        if self._amp:
            _files.save(self._amp.scaler.state_dict(), f"{stem}.pdscaler")

    def load(
        self,
        path: str | os.PathLike[str],
        skip_mismatch: bool = False,
        reset_optimizer: bool = False,
    ) -> None:
        """Reads what `save` wrote. The optimizer's state is left out if any weight is."""
        stem = os.fspath(path).removesuffix(".pdparams").removesuffix(".pdopt")
        if not os.path.isfile(f"{stem}.pdparams"):
            raise AssertionError(f"load: there is no file {stem}.pdparams")
        saved = _files.load(f"{stem}.pdparams")
        if not isinstance(saved, dict):
            raise ValueError(f"load: {stem}.pdparams holds no state dict")
        own = self.network.state_dict()
        faults = {key: fault for key, x in own.items() if (fault := _mismatch(x, saved.get(key)))}
        for key, fault in faults.items():
            if not skip_mismatch:
                raise ValueError(f"load: {key} {fault}")
            warnings.warn(f"load: skipped {key}, which {fault}", stacklevel=2)
        fitting = own.keys() - faults.keys()
        # A hook, such as that of `amp.decorate`, may have put copies in place of the weights.
        own |= dict([*self.network.named_parameters(), *self.network.named_buffers()])
        for key in fitting:
            set_checkpoint_name(own[key], saved[key].name)
        resumes = self._optimizer is not None and not (faults or reset_optimizer)
        if resumes and os.path.isfile(f"{stem}.pdopt"):
            self._optimizer.set_state_dict(_files.load(f"{stem}.pdopt"))
        if resumes and self._amp and os.path.isfile(f"{stem}.pdscaler"):
            self._amp.scaler.load_state_dict(_files.load(f"{stem}.pdscaler"))
        for key in fitting:
            own[key].set_value(saved[key].astype(own[key].dtype))


def _mismatch(own: Tensor, saved: object) -> str | None:
    if not isinstance(saved, Tensor):
        return "is not in the file"
    if (saved.shape, saved.dtype) != (own.shape, own.dtype):
        found, wanted = (f"{x.dtype.value} {list(x.shape)}" for x in (saved, own))
        return f"is {found} in the file, and {wanted} in the network"
    return None
