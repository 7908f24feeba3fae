"""The loss and the metrics as curves in the notebook, and as a log in a folder."""

import builtins
import csv
import os
import time
import warnings
from numbers import Real
from pathlib import Path
from typing import Any

from sampan.distributed import get_rank
from sampan.hapi._callback import Callback, Logs


class _CsvWriter:
    """Appends to `scalars.csv`. It closes the file each time, so an interrupt loses no row."""

    def __init__(self, folder: str) -> None:
        os.makedirs(folder, exist_ok=True)
        self._path = Path(folder, "scalars.csv").absolute()

    def add_scalar(self, tag: str, value: float, step: int) -> None:
        with self._path.open("a", encoding="utf-8", newline="") as file:
            header = [] if file.tell() else [("tag", "step", "value", "time")]
            csv.writer(file).writerows([*header, (tag, step, value, round(time.time(), 3))])

    def close(self) -> None: ...


def _writer_in(folder: str) -> Any:
    try:
        from visualdl import LogWriter  # type: ignore[import-not-found]
    except ModuleNotFoundError as error:
        if error.name != "visualdl":
            raise
        return _CsvWriter(folder)
    return LogWriter(folder)


class VisualDL(Callback):
    """Draws the loss and the metrics under the notebook's cell, and logs them in `log_dir`.

    The log is VisualDL's where that package is installed, and otherwise `scalars.csv`.
    """

    def __init__(self, log_dir: str | os.PathLike[str]) -> None:
        super().__init__()
        self.log_dir = os.fspath(log_dir)
        self.writer: Any = None
        self.epoch = self.train_step = 0
        self._is_fitting = False

    def on_train_begin(self, logs: Logs | None = None) -> None:
        self.train_step, self._is_fitting = 0, True

    def on_epoch_begin(self, epoch: int, logs: Logs | None = None) -> None:
        self.epoch = epoch

    def on_train_batch_end(self, step: int, logs: Logs | None = None) -> None:
        self.train_step += 1
        self._record("train", self.train_step, logs or {})

    def on_eval_end(self, logs: Logs | None = None) -> None:
        self._record("eval", self.epoch, logs or {})
        if not self._is_fitting:
            self._close()

    def on_train_end(self, logs: Logs | None = None) -> None:
        self._is_fitting = False
        self._close()

    def _record(self, mode: str, step: int, logs: Logs) -> None:
        if get_rank() != 0:
            return
        if self.writer is None:
            self.writer = _writer_in(self.log_dir or ".")
        for name in self.params["metrics"]:
            value = logs.get(name)
            value = value[0] if isinstance(value, (list, tuple)) else value
            if isinstance(value, Real):
                self.writer.add_scalar(tag=f"{mode}/{name}", value=float(value), step=step)
                self._draw(f"{mode}/{name}", float(value))

    def _draw(self, tag: str, value: float) -> None:
        """The curves share an axis, so an evaluation is drawn at its step and not at its epoch."""
        if plot := vars(builtins).get("plot"):
            try:
                plot(tag, self.train_step, value)
            except ValueError as error:  # A full chart must not end the training.
                warnings.warn(f"VisualDL: {error}, so it is only logged", stacklevel=1)

    def _close(self) -> None:
        if self.writer is not None:
            self.writer.close()
        self.writer = None
