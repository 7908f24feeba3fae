"""The progress bar."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from time import monotonic
from typing import Any, TypeVar

Item = TypeVar("Item")
Send = Callable[[str, Mapping[str, object], str], None]

_INTERVAL = 0.1


def _length(iterable: Any) -> int | None:
    try:
        length = len(iterable)
    except Exception:
        # A loader over a stream has a `__len__` that refuses.
        return None
    return length if length < 2**53 else None


def counted(iterable: Iterable[Item], label: str, send: Send) -> Iterator[Item]:
    items, total = iter(iterable), _length(iterable)

    def show(done: int) -> float:
        picture = {"kind": "progress", "label": label, "done": done, "total": total}
        text = f"{label} {done}{'' if total is None else f'/{total}'}".lstrip()
        send(text, picture, f"progress:{label}")
        return monotonic() + _INTERVAL

    def run() -> Iterator[Item]:
        done, due = 0, show(0)
        try:
            for item in items:
                yield item
                done += 1
                if monotonic() >= due:
                    due = show(done)
        finally:
            show(done)

    return run()
