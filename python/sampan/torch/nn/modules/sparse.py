"""Tables of rows that are looked up by their ids."""

from typing import Any

from sampan._functions.grad_mode import GradMode
from sampan.torch.nn import functional as F
from sampan.torch.nn import init
from sampan.torch.nn.modules._function import listing
from sampan.torch.nn.modules._weights import add_parameter
from sampan.torch.nn.modules.module import Module
from sampan.torch.nn.parameter import Parameter

__all__ = ["Embedding", "EmbeddingBag"]


class _Table(Module):
    weight: Any

    def _build(
        self, shape: tuple[int, int], padding_idx: int | None, given: Any, device: Any, dtype: Any
    ) -> None:
        name = type(self).__name__
        self.num_embeddings, self.embedding_dim = count, _ = shape
        if padding_idx is not None and not -count <= padding_idx < count:
            raise AssertionError(f"{name}: padding_idx {padding_idx} is not among {count} rows")
        self.padding_idx = None if padding_idx is None else padding_idx % count
        if given is None:
            add_parameter(self, "weight", shape, device, dtype)
            self.reset_parameters()
        elif given.shape == shape:
            self.weight = Parameter(given, given.is_floating_point())
        else:
            raise AssertionError(f"{name}: the weight must be {shape}, got {tuple(given.shape)}")

    def reset_parameters(self) -> None:
        init.normal_(self.weight)
        if self.padding_idx is not None:
            with GradMode(False):
                self.weight[self.padding_idx] = 0

    @classmethod
    def _holding(cls: Any, embeddings: Any, freeze: bool, *args: Any, **kwargs: Any) -> Any:
        if embeddings.ndim != 2:
            raise AssertionError(f"from_pretrained: expected 2 axes, got {embeddings.ndim}")
        return cls(*embeddings.shape, *args, _weight=embeddings, **kwargs).requires_grad_(
            not freeze
        )

    def _listing(self, **defaults: Any) -> str:
        """The sizes, and the settings that differ from their `defaults`."""
        changed = [name for name, value in defaults.items() if getattr(self, name) != value]
        return listing(self, " ".join(["=num_embeddings =embedding_dim", *changed]))


class Embedding(_Table):
    """A row for each id. That of `padding_idx` starts as zeros, and is not trained."""

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Any = None,
        _freeze: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.max_norm, self.norm_type = max_norm, norm_type
        self.scale_grad_by_freq, self.sparse = scale_grad_by_freq, sparse
        self._build((num_embeddings, embedding_dim), padding_idx, _weight, device, dtype)
        if _freeze:
            self.requires_grad_(False)

    @classmethod
    def from_pretrained(
        cls,
        embeddings: Any,
        freeze: bool = True,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
    ) -> Any:
        """A table that shares the elements of `embeddings`."""
        settings = padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse
        return cls._holding(embeddings, freeze, *settings)

    def forward(self, input: Any) -> Any:
        settings = self.max_norm, self.norm_type, self.scale_grad_by_freq, self.sparse
        return F.embedding(input, self.weight, self.padding_idx, *settings)

    def extra_repr(self) -> str:
        return self._listing(
            padding_idx=None, max_norm=None, norm_type=2, scale_grad_by_freq=False, sparse=False
        )


class EmbeddingBag(_Table):
    """The sum, mean or maximum of the rows of each bag of ids."""

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        _weight: Any = None,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.max_norm, self.norm_type = max_norm, norm_type
        self.scale_grad_by_freq, self.sparse = scale_grad_by_freq, sparse
        self.mode, self.include_last_offset = mode, include_last_offset
        self._build((num_embeddings, embedding_dim), padding_idx, _weight, device, dtype)

    @classmethod
    def from_pretrained(
        cls,
        embeddings: Any,
        freeze: bool = True,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
    ) -> Any:
        """A table that shares the elements of `embeddings`."""
        settings = max_norm, norm_type, scale_grad_by_freq, mode, sparse
        named = {"include_last_offset": include_last_offset, "padding_idx": padding_idx}
        return cls._holding(embeddings, freeze, *settings, **named)

    def forward(self, input: Any, offsets: Any = None, per_sample_weights: Any = None) -> Any:
        return F.embedding_bag(
            *(input, self.weight, offsets, self.max_norm, self.norm_type, self.scale_grad_by_freq),
            *(self.mode, self.sparse, per_sample_weights, self.include_last_offset),
            self.padding_idx,
        )

    def extra_repr(self) -> str:
        return self._listing(
            max_norm=None, norm_type=2, scale_grad_by_freq=False, mode=None, padding_idx=None
        )
