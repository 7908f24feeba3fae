import inspect
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeAlias

from sampan._functions.listed import listed
from sampan.distributed import DataParallel, broadcast
from sampan.hapi._batches import fields_of, loader_of, steps_in
from sampan.hapi._callback import Callback, Logs
from sampan.hapi._events import Events
from sampan.hapi._steps import Steps
from sampan.hapi.callbacks import EarlyStopping
from sampan.hapi.model_summary import summary
from sampan.nn import Layer
from sampan.static import InputSpec

Specs: TypeAlias = InputSpec | Sequence[InputSpec] | dict[str, InputSpec] | None
Callbacks: TypeAlias = Callback | Sequence[Callback] | None


def _arguments_of(network: Layer) -> list[str]:
    if isinstance(network, DataParallel):
        return _arguments_of(network._layers)
    parameters = inspect.signature(network.forward).parameters.values()
    return [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]


def _require_positive(op: str, **counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < 1:
            raise AssertionError(f"{op}: {name} must be positive, got {count}")


def _stacked(parts: Sequence[Any]) -> Any:
    import numpy as np

    # Paddle makes a row of each batch of a 1-D output, which fails if the last one is shorter.
    is_ragged = parts[0].ndim == 1 and len({part.shape for part in parts}) > 1
    return np.concatenate(parts) if is_ragged else np.vstack(parts)


class Model(Steps):
    """Trains, evaluates and runs a network.

    A batch's first fields are the inputs, and the rest are labels. There are as many inputs as
    `inputs` describes, or else as `forward` has arguments.
    """

    def __init__(self, network: Layer, inputs: Specs = None, labels: Specs = None) -> None:
        super().__init__(network)
        self._inputs, self._labels = self._specs(inputs), self._specs(labels)
        self._input_count = len(self._inputs or _arguments_of(network))
        #: A callback sets this to end `fit` after the current epoch.
        self.stop_training = False

    def _specs(self, given: Specs) -> list[InputSpec]:
        if isinstance(given, dict):
            order = [name for name in _arguments_of(self.network) if name in given]
            given = [given[name] for name in dict.fromkeys([*order, *given])]
        if not all(isinstance(spec, InputSpec) for spec in listed(given)):
            raise AssertionError(f"Model: inputs and labels take InputSpecs, got {given!r}")
        return listed(given)

    def fit(
        self,
        train_data: Any = None,
        eval_data: Any = None,
        batch_size: int | Sequence[int] = 1,
        epochs: int = 1,
        eval_freq: int = 1,
        log_freq: int = 10,
        save_dir: str | None = None,
        save_freq: int = 1,
        verbose: int = 2,
        drop_last: bool = False,
        shuffle: bool = True,
        num_workers: int = 0,
        callbacks: Callbacks = None,
        accumulate_grad_batches: int = 1,
        num_iters: int | None = None,
    ) -> None:
        """Trains for `epochs`, or for `num_iters` batches. A second size is for `eval_data`."""
        self._require_prepared("fit")
        sizes = listed(batch_size)
        if train_data is None or len(sizes) not in (1, 2):
            raise AssertionError("fit: give train_data, and one batch size or two")
        _require_positive("fit", epochs=epochs, eval_freq=eval_freq, num_iters=num_iters)
        _require_positive("fit", accumulate_grad_batches=accumulate_grad_batches)
        if eval_data is None and any(isinstance(c, EarlyStopping) for c in listed(callbacks)):
            warnings.warn("fit: EarlyStopping needs eval_data", stacklevel=2)
        loader = loader_of(train_data, sizes[0], num_workers, shuffle, drop_last, is_shared=True)
        eval_loader = loader_of(eval_data, sizes[-1], num_workers)
        steps = steps_in(loader)
        if num_iters and steps:
            epochs, steps = num_iters // steps + 1, min(num_iters, steps)
        params = {"epochs": epochs, "steps": steps, "verbose": verbose, "metrics": self._names()}
        emit = Events(self, listed(callbacks), params, log_freq, save_freq, save_dir)

        self.stop_training = False
        emit("train_begin", None)
        for epoch in range(epochs):
            emit("epoch_begin", epoch, None)
            logs = self._train_epoch(loader, emit, accumulate_grad_batches, num_iters)
            emit("epoch_end", epoch, logs)
            if num_iters is not None:
                num_iters -= logs["step"] + 1
            if eval_loader is not None and epoch % eval_freq == 0:
                # Batch norm's buffers differ between processes, whose callbacks must decide alike.
                for buffer in self.network.buffers():
                    broadcast(buffer, 0)
                logs = self._evaluate(eval_loader, emit)
            if self.stop_training or num_iters == 0:
                break
        emit("train_end", logs)

    def evaluate(
        self,
        eval_data: Any,
        batch_size: int = 1,
        log_freq: int = 10,
        verbose: int = 2,
        num_workers: int = 0,
        callbacks: Callbacks = None,
        num_iters: int | None = None,
    ) -> dict[str, Any]:
        """The metrics over all batches, and the losses of the last one."""
        _require_positive("evaluate", num_iters=num_iters)
        params = {"verbose": verbose, "metrics": self._names()}
        emit = Events(self, listed(callbacks), params, log_freq)
        logs = self._evaluate(loader_of(eval_data, batch_size, num_workers), emit, num_iters)
        return {name: logs[name] for name in self._names()}

    def predict(
        self,
        test_data: Any,
        batch_size: int = 1,
        num_workers: int = 0,
        stack_outputs: bool = False,
        verbose: int = 1,
        callbacks: Callbacks = None,
    ) -> list[Any]:
        """For each output of the network, a tuple of its batches, or one array of them all."""
        loader = loader_of(test_data, batch_size, num_workers)
        emit = Events(self, listed(callbacks), {"verbose": verbose, "metrics": []}, log_freq=2)
        emit("predict_begin", {"steps": steps_in(loader)})
        logs: Logs = {}
        results = [self.predict_batch(x) for x, _ in self._batches("predict", loader, emit, logs)]
        emit("predict_end", logs)
        outputs = list(zip(*results, strict=True))
        return [_stacked(parts) for parts in outputs] if stack_outputs else outputs

    def summary(self, input_size: Any = None, dtype: Any = None) -> dict[str, int]:
        """Prints the table of `paddle.summary`. Sizes and dtypes default to those of `inputs`."""
        if input_size is None and not self._inputs:
            raise AssertionError("summary: give input_size, or give the Model its inputs")
        return summary(self.network, self._inputs if input_size is None else input_size, dtype)

    def _train_epoch(self, loader: Any, emit: Events, period: int, limit: int | None) -> Logs:
        logs: Logs = {}
        steps, updated = steps_in(loader), True
        for inputs, labels in self._batches("train", islice(loader, limit), emit, logs):
            done = logs.get("step", -1) + 2
            updated = done % period == 0 or done in (steps, limit)
            self._log(logs, self.train_batch(inputs, labels, updated))
        if not updated:  # A loader with no length gives no sign of its last batch.
            self._update()
        return logs

    def _evaluate(self, loader: Any, emit: Events, limit: int | None = None) -> Logs:
        steps = steps_in(loader)
        emit(
            "eval_begin", {"steps": steps and min(steps, limit or steps), "metrics": self._names()}
        )
        logs: Logs = {}
        for inputs, labels in self._batches("eval", islice(loader, limit), emit, logs):
            self._log(logs, self.eval_batch(inputs, labels))
        emit("eval_end", logs)
        return logs

    def _batches(
        self, mode: str, batches: Iterable[Any], emit: Events, logs: Logs
    ) -> Iterator[tuple[list[Any], list[Any]]]:
        """Each batch's inputs and labels, between the events that begin and end it."""
        self._reset_metrics()
        for step, batch in enumerate(batches):
            fields = fields_of(batch)
            # A `forward` that takes only *args gets all but the labels.
            labels = 0 if mode == "predict" else len(self._labels) or 1
            count = self._input_count or len(fields) - labels
            emit(f"{mode}_batch_begin", step, logs)
            yield fields[:count], fields[count:]
            logs.update(step=step, batch_size=len(fields[0]))
            emit(f"{mode}_batch_end", step, logs)
        self._reset_metrics()
        if not logs:
            raise ValueError(f"Model: there is no batch to {mode} on")

    def _reset_metrics(self) -> None:
        for metric in self._metrics:
            metric.reset()

    def _names(self) -> list[str]:
        names = [name for metric in self._metrics for name in listed(metric.name())]
        return names if self._loss is None else ["loss", *names]

    def _log(self, logs: Logs, results: Any) -> None:
        values = [value for metric in self._metrics for value in listed(metric.accumulate())]
        if self._loss is not None:
            losses = results[0] if self._metrics else results
            values.insert(0, [float(loss.mean()) for loss in losses])
        if len(values) != len(names := self._names()):
            raise AssertionError(f"Model: the metrics have the names {names}, but gave {values}")
        logs.update(zip(names, values, strict=True))
