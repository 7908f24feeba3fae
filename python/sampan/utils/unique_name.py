"""The numbered names of layers and parameters, such as `linear_0.w_0`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

__all__ = ["generate", "guard", "switch"]


class UniqueNameGenerator:
    """Numbers each key from 0."""

    def __init__(self, prefix: str | None = None) -> None:
        self.prefix = prefix or ""
        self.ids: Counter[str] = Counter()

    def __call__(self, key: str) -> str:
        self.ids[key] += 1
        return f"{self.prefix}{key}_{self.ids[key] - 1}"


_generator = UniqueNameGenerator()
_parameter_names: set[str] = set()


def generate(key: str) -> str:
    """`key` with the next number that it has not had."""
    return _generator(key)


def claim(name: str) -> None:
    """Reserves a parameter's name, under which optimizers save its state."""
    if name in _parameter_names:
        raise ValueError(
            f"create_parameter: a parameter is already named {name!r}; give another name, or "
            "build the network under paddle.utils.unique_name.guard()"
        )
    _parameter_names.add(name)


def switch(
    new_generator: UniqueNameGenerator | None = None, new_para_name_checker: set[str] | None = None
) -> tuple[UniqueNameGenerator, set[str]]:
    """Starts the names afresh, or goes back to what an earlier call returned."""
    global _generator, _parameter_names
    before = _generator, _parameter_names
    _generator = new_generator or UniqueNameGenerator()
    _parameter_names = set() if new_para_name_checker is None else new_para_name_checker
    return before


@contextmanager
def guard(new_generator: UniqueNameGenerator | str | bytes | None = None) -> Iterator[None]:
    """Starts the names afresh within a `with` block. A string goes in front of each."""
    if isinstance(new_generator, bytes):
        new_generator = new_generator.decode()
    if isinstance(new_generator, str):
        new_generator = UniqueNameGenerator(new_generator)
    before = switch(new_generator)
    try:
        yield
    finally:
        switch(*before)
