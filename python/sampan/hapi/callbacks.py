"""What `Model.fit`, `evaluate` and `predict` call along the way."""

import math
import os
import warnings
from typing import Any

from sampan.distributed import get_rank
from sampan.hapi._callback import Callback, Logs
from sampan.hapi._progress import ProgBarLogger
from sampan.hapi._visualdl import VisualDL

__all__ = [
    "Callback",
    "EarlyStopping",
    "LRScheduler",
    "ModelCheckpoint",
    "ProgBarLogger",
    "ReduceLROnPlateau",
    "VisualDL",
]


class ModelCheckpoint(Callback):
    """Saves into `save_dir` every `save_freq` epochs, and as `final` at the end."""

    def __init__(self, save_freq: int = 1, save_dir: str | None = None) -> None:
        super().__init__()
        if save_dir and save_freq < 1:
            raise ValueError(f"ModelCheckpoint: save_freq must be positive, got {save_freq}")
        self.save_freq, self.save_dir = save_freq, save_dir

    def _save(self, name: str) -> None:
        if self.save_dir and get_rank() == 0:
            path = os.path.join(self.save_dir, name)
            print(f"save checkpoint at {os.path.abspath(path)}")
            self.model.save(path)

    def on_epoch_end(self, epoch: int, logs: Logs | None = None) -> None:
        if self.save_dir and epoch % self.save_freq == 0:
            self._save(str(epoch))

    def on_train_end(self, logs: Logs | None = None) -> None:
        self._save("final")


def _schedule_of(model: Any) -> Any:
    from sampan.optimizer import lr

    rate = getattr(model._optimizer, "_learning_rate", None)
    return rate if isinstance(rate, lr.LRScheduler) else None


class LRScheduler(Callback):
    """Advances the optimizer's schedule after each batch, or after each epoch."""

    def __init__(self, by_step: bool = True, by_epoch: bool = False) -> None:
        super().__init__()
        if by_step and by_epoch:
            raise ValueError("LRScheduler: by_step and by_epoch cannot both be set")
        self.by_step, self.by_epoch = by_step, by_epoch

    def on_train_batch_end(self, step: int, logs: Logs | None = None) -> None:
        if self.by_step and (schedule := _schedule_of(self.model)):
            schedule.step()

    def on_epoch_end(self, epoch: int, logs: Logs | None = None) -> None:
        if self.by_epoch and (schedule := _schedule_of(self.model)):
            schedule.step()


class _Watcher(Callback):
    """Follows one of the values of each evaluation."""

    def __init__(self, monitor: str, mode: str, patience: int, verbose: int, delta: float) -> None:
        super().__init__()
        if mode not in ("auto", "min", "max"):
            self._warn(f'there is no mode {mode!r}, so it is "auto"')
        self.monitor, self.patience, self.verbose, self.min_delta = (
            monitor,
            patience,
            verbose,
            delta,
        )
        self._sign = 1 if mode == "max" or (mode != "min" and "acc" in monitor) else -1
        self._worst = -self._sign * math.inf

    def _warn(self, reason: str) -> None:
        warnings.warn(f"{type(self).__name__}: {reason}", stacklevel=2)

    def _value_in(self, logs: Logs | None) -> float | None:
        if logs is None or self.monitor not in logs:
            self._warn(f"monitor must name the loss or a metric, got {self.monitor!r}")
            return None
        value = logs[self.monitor]
        return float(value[0] if isinstance(value, (list, tuple)) else value)

    def _beats(self, value: float, best: float) -> bool:
        return self._sign * value - self.min_delta > self._sign * best


class EarlyStopping(_Watcher):
    """Ends training once `patience` evaluations in a row bring no improvement."""

    def __init__(
        self,
        monitor: str = "loss",
        mode: str = "auto",
        patience: int = 0,
        verbose: int = 1,
        min_delta: float = 0,
        baseline: float | None = None,
        save_best_model: bool = True,
    ) -> None:
        super().__init__(monitor, mode, patience, verbose, abs(min_delta))
        self.baseline, self.save_best_model = baseline, save_best_model
        #: That of `fit`, which sets it.
        self.save_dir: str | None = None
        EarlyStopping.on_train_begin(self)

    def on_train_begin(self, logs: Logs | None = None) -> None:
        self.wait_epoch = self.stopped_epoch = 0
        self.best_value = self._worst if self.baseline is None else self.baseline
        self._saved_at: str | None = None

    def on_eval_end(self, logs: Logs | None = None) -> None:
        if (value := self._value_in(logs)) is None:
            return
        self.stopped_epoch += 1
        self.wait_epoch += 1
        if self._beats(value, self.best_value):
            self.best_value, self.wait_epoch = value, 0
            if self.save_best_model and self.save_dir is not None:
                self._saved_at = os.path.abspath(os.path.join(self.save_dir, "best_model"))
                self.model.save(self._saved_at)
        if self.wait_epoch >= self.patience:
            self.model.stop_training = True
            if self.verbose:
                print(f"Epoch {self.stopped_epoch}: Early stopping.")
                if self._saved_at:
                    print(f"Best checkpoint has been saved at {self._saved_at}")


class ReduceLROnPlateau(_Watcher):
    """Multiplies the learning rate by `factor` after `patience` evaluations of no improvement."""

    def __init__(
        self,
        monitor: str = "loss",
        factor: float = 0.1,
        patience: int = 10,
        verbose: int = 1,
        mode: str = "auto",
        min_delta: float = 1e-4,
        cooldown: int = 0,
        min_lr: float = 0,
    ) -> None:
        super().__init__(monitor, mode, patience, verbose, min_delta)
        if factor >= 1:
            raise ValueError(f"ReduceLROnPlateau: factor must be below 1, got {factor}")
        self.factor, self.cooldown, self.min_lr = factor, cooldown, min_lr
        ReduceLROnPlateau.on_train_begin(self)

    def on_train_begin(self, logs: Logs | None = None) -> None:
        self.best = self._worst
        self.epoch = self.wait = self.cooldown_counter = 0

    def in_cooldown(self) -> bool:
        return self.cooldown_counter > 0

    def on_eval_end(self, logs: Logs | None = None) -> None:
        if self.model._optimizer is None or _schedule_of(self.model):
            return self._warn("it needs an optimizer whose learning rate is a number")
        if (value := self._value_in(logs)) is None:
            return
        self.epoch += 1
        self.cooldown_counter = max(self.cooldown_counter - 1, 0)
        if self._beats(value, self.best):
            self.best, self.wait = value, 0
        elif not self.in_cooldown():
            self.wait += 1
            if self.wait >= self.patience:
                self._reduce(self.model._optimizer)

    def _reduce(self, optimizer: Any) -> None:
        if optimizer.get_lr() <= self.min_lr:
            return
        rate = float(max(optimizer.get_lr() * self.factor, self.min_lr))
        optimizer.set_lr(rate)
        self.cooldown_counter, self.wait = self.cooldown, 0
        if self.verbose:
            print(f"\nEpoch {self.epoch}: ReduceLROnPlateau reducing learning rate to {rate}.")
