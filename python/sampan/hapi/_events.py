from typing import Any

from sampan.distributed import get_rank
from sampan.hapi.callbacks import (
    Callback,
    EarlyStopping,
    LRScheduler,
    ModelCheckpoint,
    ProgBarLogger,
)


class Events:
    """Tells each callback what happens. A default joins unless one of its kind is given."""

    def __init__(
        self,
        model: object,
        given: list[Callback],
        params: dict[str, Any],
        log_freq: int,
        save_freq: int = 1,
        save_dir: str | None = None,
    ) -> None:
        def lacks(kind: type) -> bool:
            return not any(isinstance(callback, kind) for callback in given)

        self._callbacks = list(given)
        if params["verbose"] and get_rank() == 0 and lacks(ProgBarLogger):
            self._callbacks.insert(0, ProgBarLogger(log_freq, params["verbose"]))
        if lacks(ModelCheckpoint):
            self._callbacks.append(ModelCheckpoint(save_freq, save_dir))
        if lacks(LRScheduler):
            self._callbacks.append(LRScheduler())
        for callback in self._callbacks:
            callback.set_model(model)
            callback.set_params({"batch_size": None, "epochs": None, "steps": None, **params})
            if isinstance(callback, EarlyStopping):
                callback.save_dir = save_dir

    def __call__(self, event: str, *args: object) -> None:
        for callback in self._callbacks:
            getattr(callback, f"on_{event}")(*args)
