"""The seed and the state of the random numbers. On a CPU they are PyTorch's own."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import wraps
from operator import index
from typing import Any, TypeVar

import sampan as paddle
from sampan._functions import random as sources
from sampan._generated import ops
from sampan.torch import _types
from sampan.torch._lifting import in_dialect, unwrap, wrap

__all__ = [
    *("Generator", "default_generator", "get_rng_state", "initial_seed", "manual_seed", "seed"),
    "set_rng_state",
]

Result = TypeVar("Result")


def _signed(seed: Any) -> int:
    number = index(seed)
    if not -(2**63) <= number < 2**64:
        raise ValueError(f"manual_seed: the seed must fit in 64 bits, got {number}")
    return (number + 2**63) % 2**64 - 2**63


def _any_seed() -> int:
    return int.from_bytes(os.urandom(8), "little")


@contextmanager
def fork_rng(devices: Any = None, enabled: bool = True) -> Iterator[None]:
    """A block after which the random numbers of the CPU and of `devices` are as they were."""
    gpus = range(ops.device_count()) if devices is None else devices
    places = ["cpu", *(f"gpu:{gpu}" if isinstance(gpu, int) else gpu for gpu in gpus)]
    with in_dialect():
        states = {place: sources.get_rng_state(place) for place in places if enabled}
    try:
        yield
    finally:
        with in_dialect():
            for place, state in states.items():
                sources.set_rng_state(state, place)


class Generator:
    """A stream of random numbers that the `generator` argument of a function draws from."""

    _seed: int
    _state: list[paddle.Tensor]

    def __init__(self, device: Any = "cpu") -> None:
        self.device = _types.device(device)
        self.manual_seed(67280421310721)

    def manual_seed(self, seed: int) -> Generator:
        self._seed = _signed(seed)
        with fork_rng(), in_dialect():
            ops.seed(self._seed)
            self._state = sources.get_rng_state(self.device)
        return self

    def seed(self) -> int:
        """Restarts from a seed that the operating system chooses, and gives that seed."""
        return self.manual_seed(_any_seed()).initial_seed()

    def initial_seed(self) -> int:
        return self._seed % 2**64

    def get_state(self) -> Any:
        with self._drawing(), in_dialect():
            (words,) = sources.get_rng_state(self.device)
        seed = paddle.to_tensor([self._seed], "int64", "cpu")
        return wrap(ops.concat([seed, words.cpu()]).view("uint8"))

    def set_state(self, new_state: Any) -> Generator:
        state, size = unwrap(new_state), self.get_state().numel()
        if getattr(state, "dtype", None) is not paddle.uint8 or state.shape != [size]:
            raise RuntimeError(f"set_state: the state must be the {size} bytes of get_state")
        words = state.clone().view("int64")
        with self._drawing(), in_dialect():
            sources.set_rng_state([words[1:]], self.device)
        self._seed = int(words[0])
        return self

    @contextmanager
    def _drawing(self) -> Iterator[None]:
        with fork_rng([] if self.device == "cpu" else [self.device]):
            with in_dialect():
                sources.set_rng_state(self._state, self.device)
            yield
            with in_dialect():
                self._state = sources.get_rng_state(self.device)


class _DefaultGenerator(Generator):
    """The one whose state the core holds."""

    def __init__(self) -> None:
        # A GPU has one stream for both spellings, which an import must not restart.
        start = Generator().manual_seed(_any_seed())
        self.device, self._seed = start.device, start._seed
        with in_dialect():
            sources.set_rng_state(start._state, self.device)

    def manual_seed(self, seed: int) -> Generator:
        """Restarts the random numbers of every device."""
        self._seed = _signed(seed)
        with in_dialect():
            ops.seed(self._seed)
        return self

    @contextmanager
    def _drawing(self) -> Iterator[None]:
        yield


default_generator = _DefaultGenerator()
manual_seed, seed = default_generator.manual_seed, default_generator.seed
initial_seed, get_rng_state = default_generator.initial_seed, default_generator.get_state


def set_rng_state(new_state: Any) -> None:
    default_generator.set_state(new_state)


def drawing_from(generator: Generator | None) -> AbstractContextManager[None]:
    """A block whose random numbers come from `generator`, unless that is None."""
    if generator is not None and not isinstance(generator, Generator):
        raise TypeError(f"generator must be a torch.Generator, got {type(generator).__name__}")
    return (generator or default_generator)._drawing()


def draws(body: Callable[..., Result]) -> Callable[..., Result]:
    """Gives a function the keyword `generator`."""

    @wraps(body)
    def drawing(*args: Any, generator: Generator | None = None, **kwargs: Any) -> Result:
        if generator is None:
            return body(*args, **kwargs)
        with drawing_from(generator):
            return body(*args, **kwargs)

    return drawing
