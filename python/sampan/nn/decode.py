"""Generating sequences step by step from a recurrent cell."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer.rnn import where_rows
from sampan.utils import flatten, map_structure

__all__ = ["BeamSearchDecoder", "dynamic_decode"]

#: The log-probability of what cannot happen.
_NEVER = -1e9


class Decoder:
    """What `dynamic_decode` drives."""

    #: Whether `step` keeps track of the finished sequences itself, as it must if it reorders them.
    tracks_own_finished = False

    def initialize(self, inits: Any) -> tuple[Any, Any, Tensor]:
        """The first inputs, the first states, and which sequences are finished."""
        raise NotImplementedError(f"{type(self).__name__} must define initialize")

    def step(self, time: Tensor, inputs: Any, states: Any, **kwargs: Any) -> tuple[Any, ...]:
        """The outputs, the next states, the next inputs, and which sequences are finished."""
        raise NotImplementedError(f"{type(self).__name__} must define step")

    def finalize(self, outputs: Any, final_states: Any, sequence_lengths: Any) -> tuple[Any, Any]:
        return outputs, final_states


class BeamSearchDecoder(Decoder):
    """Follows the `beam_size` likeliest sequences. Its tensors start with [batch, beams]."""

    tracks_own_finished = True

    class OutputWrapper(NamedTuple):
        scores: Tensor
        predicted_ids: Tensor
        parent_ids: Tensor

    class StateWrapper(NamedTuple):
        cell_states: Any
        log_probs: Tensor
        finished: Tensor
        lengths: Tensor

    def __init__(
        self,
        cell: Callable[..., Any],
        start_token: int,
        end_token: int,
        beam_size: int,
        embedding_fn: Callable[..., Any] | None = None,
        output_fn: Callable[..., Any] | None = None,
    ) -> None:
        self.cell, self.embedding_fn, self.output_fn = cell, embedding_fn, output_fn
        self.start_token, self.end_token, self.beam_size = start_token, end_token, beam_size

    @staticmethod
    def tile_beam_merge_with_batch(x: Tensor, beam_size: int) -> Tensor:
        """Each row of `x` once for each beam, as the cell sees the batch."""
        return ops.repeat_interleave(x, beam_size, 0)

    def _by_beam(self, nest: Any) -> Any:
        return map_structure(lambda x: ops.unflatten(x, 0, [-1, self.beam_size]), nest)

    def _embedded(self, ids: Tensor) -> Any:
        return ids if self.embedding_fn is None else self.embedding_fn(ids)

    def initialize(self, initial_cell_states: Any) -> tuple[Any, Any, Tensor]:
        tile = partial(self.tile_beam_merge_with_batch, beam_size=self.beam_size)
        cell_states = self._by_beam(map_structure(tile, initial_cell_states))
        shape = flatten(cell_states)[0].shape[:2]
        # The beams start alike, so only the first may count.
        log_probs = ops.zeros(shape)
        log_probs[:, 1:] = _NEVER
        finished = ops.zeros(shape, "bool")
        states = self.StateWrapper(cell_states, log_probs, finished, ops.zeros(shape, "int64"))
        return self._embedded(ops.full(shape, self.start_token, "int64")), states, finished

    def step(self, time: Tensor, inputs: Any, states: Any, **kwargs: Any) -> tuple[Any, ...]:
        merged = map_structure(lambda x: ops.flatten(x, 0, 1), (inputs, states.cell_states))
        logits, cell_states = self._by_beam(self.cell(*merged, **kwargs))
        gains = ops.log_softmax(logits if self.output_fn is None else self.output_fn(logits))
        vocabulary = gains.shape[-1]
        # A finished beam can only repeat the end, which costs it nothing.
        only_the_end = ops.full([vocabulary], _NEVER, gains.dtype)
        only_the_end[self.end_token] = 0
        gains = ops.where(states.finished.unsqueeze(2), only_the_end, gains)
        scores, best = ops.topk((gains + states.log_probs.unsqueeze(2)).flatten(1), self.beam_size)
        parents, ids = best // vocabulary, best % vocabulary

        rows = ops.arange(len(parents)).unsqueeze(1)
        cell_states, finished, lengths = map_structure(
            lambda x: x[rows, parents], (cell_states, states.finished, states.lengths)
        )
        lengths, finished = (
            lengths + (~finished).astype("int64"),
            finished | (ids == self.end_token),
        )
        states = self.StateWrapper(cell_states, scores, finished, lengths)
        return self.OutputWrapper(scores, ids, parents), states, self._embedded(ids), finished

    def finalize(self, outputs: Any, final_states: Any, sequence_lengths: Any) -> tuple[Any, Any]:
        return ops.gather_tree(outputs.predicted_ids, outputs.parent_ids), final_states


def dynamic_decode(
    decoder: Decoder,
    inits: Any = None,
    max_step_num: int | None = None,
    output_time_major: bool = False,
    impute_finished: bool = False,
    is_test: bool = False,
    return_length: bool = False,
    **kwargs: Any,
) -> tuple[Any, ...]:
    """Steps until all sequences finish, or step `max_step_num`, counted from 0, is done. Gives the
    outputs and the last states. With `impute_finished`, a finished sequence keeps its states."""
    inputs, states, finished = decoder.initialize(inits)
    lengths, steps = ops.zeros(finished.shape, "int64"), []
    for step in count():
        time = ops.full([1], step, "int64")
        outputs, after, inputs, ended = decoder.step(time, inputs, states, **kwargs)
        if decoder.tracks_own_finished:
            lengths = getattr(after, "lengths", lengths)
        else:
            ended = ended | finished
            lengths = lengths + (~ended).astype("int64")
            if impute_finished:
                after = map_structure(partial(where_rows, ended), states, after)
        states, finished = after, ended
        steps.append(outputs)
        if finished.all() or (max_step_num is not None and step >= max_step_num):
            break
    outputs = map_structure(lambda *parts: ops.stack(parts), *steps)
    outputs, states = decoder.finalize(outputs, states, lengths)
    if not output_time_major:
        outputs = map_structure(lambda x: ops.moveaxis(x, 0, 1), outputs)
    return (outputs, states, lengths) if return_length else (outputs, states)
