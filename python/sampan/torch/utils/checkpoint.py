"""Trades time for memory: what a gradient needs is computed again instead of being kept."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any

from sampan import torch
from sampan._functions import autocast
from sampan._functions.random import get_cuda_rng_state, get_rng_state
from sampan._generated import ops
from sampan.autograd import saved_tensors_hooks
from sampan.torch._lifting import in_dialect

__all__ = ["checkpoint", "checkpoint_sequential"]

_REFUSED = {"context_fn", "debug", "determinism_check", "early_stop", "respect_saved_tensors_hooks"}
#: A tensor, and how often it had been written to.
Watched = tuple[Any, int]


def _watched(x: Any) -> Watched:
    return ops.detach(x), ops.inplace_version(x)


def _unchanged(x: Any, version: int) -> Any:
    if ops.inplace_version(x) != version:
        raise RuntimeError(
            f"checkpoint: a gradient needs a tensor of shape {list(x.shape)} that has since been "
            "changed in place"
        )
    return x


class _Replay:
    """Numbers the tensors that a call saves, and repeats the call when one is asked for."""

    def __init__(self, call: partial[Any], preserve_rng_state: bool) -> None:
        self._call, self._count, self._castings = call, 0, autocast.current()
        given = (*call.args, *call.keywords.values())
        self._inputs = [_watched(x._inner) for x in given if isinstance(x, torch.Tensor)]
        with in_dialect():
            self._rng = get_rng_state("cpu") + get_cuda_rng_state() if preserve_rng_state else []
        self._saved: dict[int, Watched] = {}

    def pack(self, _: object) -> int:
        self._count += 1
        return self._count - 1

    def unpack(self, number: int) -> Any:
        if number not in self._saved:
            self._repeat()
        return _unchanged(*self._saved.pop(number))

    def _repeat(self) -> None:
        for each in self._inputs:
            _unchanged(*each)
        saved: list[Watched] = []

        def keep(x: Any) -> int:
            saved.append(_watched(x))
            return len(saved) - 1

        with (
            torch.random.fork_rng(enabled=bool(self._rng)),
            torch.enable_grad(),
            autocast.casting_as(self._castings),
            saved_tensors_hooks(keep, lambda number: _unchanged(*saved[number])),
        ):
            with in_dialect():
                for state in self._rng:
                    ops.set_rng_state([state])
            self._call()
        if len(saved) != self._count:
            raise RuntimeError("checkpoint: the function ran other ops the second time")
        self._saved = dict(enumerate(saved))


def checkpoint(
    function: Callable[..., Any],
    *args: Any,
    use_reentrant: bool | None = None,
    preserve_rng_state: bool = True,
    **kwargs: Any,
) -> Any:
    """Calls `function`, and again in the backward pass, by default with the same random numbers.

    `use_reentrant` chooses between two ways of PyTorch's to the same gradients. This is the newer.
    """
    if refused := sorted(_REFUSED & kwargs.keys()):
        raise NotImplementedError(f"checkpoint: leave out {', '.join(refused)}")
    call = partial(function, *args, **kwargs)
    replay = _Replay(call, preserve_rng_state)
    with saved_tensors_hooks(replay.pack, replay.unpack):
        return call()


def checkpoint_sequential(
    functions: Iterable[Callable[[Any], Any]],
    segments: int,
    input: Any,
    use_reentrant: bool | None = None,
    *,
    preserve_rng_state: bool = True,
) -> Any:
    """Calls `functions` one on the result of another, with a checkpoint for each of `segments`
    but the last, whose tensors are needed at once."""
    layers = list(functions)
    if not 0 < segments <= len(layers):
        raise ValueError(f"checkpoint_sequential: segments must be in [1, {len(layers)}]")
    size = len(layers) // segments
    last = size * (segments - 1)
    for first in range(0, last, size):
        segment = layers[first : first + size]
        input = checkpoint(_through, segment, input, preserve_rng_state=preserve_rng_state)
    return _through(layers[last:], input)


def _through(layers: list[Callable[[Any], Any]], x: Any) -> Any:
    return reduce(lambda value, layer: layer(value), layers, x)
