"""Progress on stdout, in Paddle's layout."""

from time import perf_counter
from typing import Any

from sampan._bridge.arrays import is_numpy
from sampan.hapi._callback import Callback, Logs

_WIDTH = 30


def _spell(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_spell, value))
    if is_numpy(value) and value.size == 1:
        value = value.item()
    if isinstance(value, float):
        return format(value, ".4f" if abs(value) > 1e-3 else ".4e")
    return str(value)


def _pace(seconds: float) -> str:
    if seconds >= 1 or seconds == 0:
        return f"{seconds:.0f}s/step"
    return f"{seconds * 1e3:.0f}ms/step" if seconds >= 1e-3 else f"{seconds * 1e6:.0f}us/step"


def _clock(seconds: int) -> str:
    if seconds > 3600:
        return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{seconds // 60}:{seconds % 60:02}" if seconds > 60 else f"{seconds}s"


class _Pass:
    """The progress through a loader of `steps` batches, which may not be known."""

    def __init__(self, steps: int | None, names: list[str], verbose: int) -> None:
        self.steps, self._names, self._verbose = steps, names, verbose
        self.step = self.samples = self._shown_step = self._shown_samples = self._shown_width = 0
        self._start = self._lap_start = perf_counter()
        self._spent = {"reader": 0.0, "batch": 0.0}

    def lap(self, activity: str) -> None:
        now = perf_counter()
        self._spent[activity] += now - self._lap_start
        self._lap_start = now

    def show(self, logs: Logs | None) -> None:
        if not self._verbose:
            return
        count = (
            f"{self.step:{len(str(self.steps))}}/{self.steps}" if self.steps else f"{self.step:3}"
        )
        values = [f"{name}: {_spell(logs[name])}" for name in self._names if logs and name in logs]
        pace = (perf_counter() - self._start) / self.step if self.step else 0
        if self._verbose == 1:
            self._redraw(f"step {count}", values, pace)
        else:
            costs = self._costs() if self._verbose == 3 else []
            print(f"step {count}", *values, *costs, _pace(pace), sep=" - ", flush=True)

    def _redraw(self, head: str, values: list[str], pace: float) -> None:
        left = max((self.steps or 0) - self.step, 0)
        if self.steps:
            done = _WIDTH * self.step // self.steps
            bar = "=" * (done - 1) + (">" if left else "=") if done else ""
            head += f" [{bar:.<{_WIDTH}}]"
        eta = [f"ETA: {_clock(int(pace * left))}"] if left else []
        line = " - ".join([head, *values, *eta, _pace(pace)])
        back = "\b" * self._shown_width + "\r"
        print(back + line.ljust(self._shown_width), end="" if left else "\n", flush=True)
        self._shown_width = len(line)

    def _costs(self) -> list[str]:
        """The averages since the last line."""
        steps, samples = self.step - self._shown_step, self.samples - self._shown_samples
        costs = [f"avg_{key}_cost: {t / max(steps, 1):.5f} sec" for key, t in self._spent.items()]
        seconds = sum(self._spent.values())
        self._shown_step, self._shown_samples = self.step, self.samples
        self._spent = dict.fromkeys(self._spent, 0.0)
        return [*costs, f"ips: {samples / seconds if seconds else 0:.5f} samples/sec"]


class ProgBarLogger(Callback):
    """Prints every `log_freq` steps. `verbose` is 1 for a bar, 2 for lines, 3 for timings too."""

    def __init__(self, log_freq: int = 1, verbose: int = 2) -> None:
        super().__init__()
        if log_freq < 1 or verbose not in (0, 1, 2, 3):
            raise ValueError(
                "ProgBarLogger: log_freq must be positive and verbose from 0 to 3, "
                f"got {log_freq} and {verbose}"
            )
        self.log_freq, self.verbose = log_freq, verbose

    def _say(self, text: str) -> None:
        if self.verbose:
            print(text)

    def _begin(self, title: str, facts: Logs) -> None:
        self._say(title)
        self._pass = _Pass(facts.get("steps"), facts.get("metrics", []), self.verbose)

    def _batch_begin(self, step: int, logs: Logs | None = None) -> None:
        self._pass.lap("reader")

    def _batch_end(self, step: int, logs: Logs | None = None) -> None:
        current = self._pass
        current.lap("batch")
        current.step += 1
        current.samples += (logs or {}).get("batch_size", 1)
        # The last step is shown when the pass ends.
        if current.step % self.log_freq == 0 and current.step != current.steps:
            current.show(logs)

    on_train_batch_begin = on_eval_batch_begin = on_predict_batch_begin = _batch_begin
    on_train_batch_end = on_eval_batch_end = on_predict_batch_end = _batch_end

    def on_train_begin(self, logs: Logs | None = None) -> None:
        self._say(
            "The loss value printed in the log is the current step, "
            "and the metric is the average value of previous steps."
        )

    def on_epoch_begin(self, epoch: int, logs: Logs | None = None) -> None:
        self._begin(f"Epoch {epoch + 1}/{self.params['epochs']}", self.params)

    def on_epoch_end(self, epoch: int, logs: Logs | None = None) -> None:
        if self._pass.steps is not None:
            self._pass.show(logs)

    def on_eval_begin(self, logs: Logs | None = None) -> None:
        self._begin("Eval begin...", logs or {})

    def on_eval_end(self, logs: Logs | None = None) -> None:
        if self._pass.steps is not None:
            self._pass.show(logs)
            self._say(f"Eval samples: {self._pass.samples}")

    def on_predict_begin(self, logs: Logs | None = None) -> None:
        self._begin("Predict begin...", logs or {})

    def on_predict_end(self, logs: Logs | None = None) -> None:
        if self._pass.step % self.log_freq or self.verbose == 1:
            self._pass.show(logs)
        self._say(f"Predict samples: {self._pass.samples}")
