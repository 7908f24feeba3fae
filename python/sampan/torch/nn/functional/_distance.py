"""Lengths of vectors, and the distances and angles between them."""

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._promotion import promote
from sampan.torch.nn.functional._arguments import lifted

__all__ = ["cosine_similarity", "normalize", "pairwise_distance", "pdist"]


@lifted("DivBackward0")
def normalize(input: Tensor, p: float = 2.0, dim: int = 1, eps: float = 1e-12) -> Tensor:
    if isinstance(dim, int):
        return ops.normalize(input, p, dim, eps)
    return input / ops.clip(ops.vector_norm(input, p, dim, True), eps)


@lifted("SumBackward1")
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    """Each length is raised to `eps`, where the core's op raises their product."""
    a, b = (ops.normalize(x, 2, dim, eps) for x in ops.broadcast_tensors(promote(x1, x2)))
    return ops.vecdot(a, b, dim)


@lifted("NormBackward1")
def pairwise_distance(
    x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False
) -> Tensor:
    return ops.pairwise_distance(x1, x2, p, eps, keepdim)


@lifted("PdistBackward0")
def pdist(input: Tensor, p: float = 2.0) -> Tensor:
    return ops.pdist(input, p)
