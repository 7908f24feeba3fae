"""The best sequence of tags under a linear-chain CRF."""

from sampan._functions.grad_mode import GradMode
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn import Layer

_START, _STOP = -1, -2


@GradMode(enabled=False)
def viterbi_decode(
    potentials: Tensor,
    transition_params: Tensor,
    lengths: Tensor,
    include_bos_eos_tag: bool = True,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """The score and the tags of each sequence's best path, with zeros beyond its length.

    `potentials` is [batch, steps, tags], and `transition_params[i, j]` scores tag j after tag i.
    With `include_bos_eos_tag`, its last row scores the first tag, and the row before it the last.
    """
    shapes = [list(x.shape) for x in (potentials, transition_params, lengths)]
    if potentials.ndim != 3 or shapes[1:] != [shapes[0][2:] * 2, shapes[0][:1]]:
        raise ValueError(
            "viterbi_decode: the shapes must be [batch, steps, tags], [tags, tags] and [batch], "
            f"got {shapes}"
        )
    steps, longest = potentials.shape[1], int(lengths.max())
    if int(lengths.min()) < 1 or longest > steps:
        raise ValueError(f"viterbi_decode: lengths must be from 1 to {steps}")

    is_inside = ops.arange(longest) < lengths[:, None]
    scores = potentials[:, 0] + (transition_params[_START] if include_bos_eos_tag else 0)
    same_tag, pointers = ops.arange(potentials.shape[2]), []
    for step in range(1, longest):
        moves, goes_on = scores[:, :, None] + transition_params, is_inside[:, step, None]
        scores = ops.where(goes_on, moves.max(1) + potentials[:, step], scores)
        pointers.append(ops.where(goes_on, moves.argmax(1), same_tag))
    if include_bos_eos_tag:
        scores = scores + transition_params[_STOP]

    tags = [scores.argmax(1, keepdim=True)]
    for earlier in reversed(pointers):
        tags.append(ops.take_along_axis(earlier, tags[-1], 1))
    return scores.max(1), ops.where(is_inside, ops.concat(tags[::-1], 1), 0)


class ViterbiDecoder(Layer):
    """`viterbi_decode` with these `transitions`."""

    def __init__(
        self, transitions: Tensor, include_bos_eos_tag: bool = True, name: str | None = None
    ) -> None:
        super().__init__()
        self.transitions, self.include_bos_eos_tag = transitions, include_bos_eos_tag

    def forward(self, potentials: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        return viterbi_decode(potentials, self.transitions, lengths, self.include_bos_eos_tag)
