"""Transformers and a GRU, written once for every library."""

from typing import Any

from builder import Builder, Forward, chain

HEAD_SIZE = 64
VOCABULARY = 4096


def attention(new: Builder, width: int, causal: bool = False) -> Forward:
    *projections, output = (new("Linear", width, width) for _ in range(4))

    def forward(x: Any, mask: Any = None) -> Any:
        shape = [x.shape[0], x.shape[1], width // HEAD_SIZE, HEAD_SIZE]
        q, k, v = (project(x).reshape(shape) for project in projections)
        return output(new.lib.attention(q, k, v, mask, is_causal=causal).flatten(2))

    return forward


def feed_forward(new: Builder, width: int) -> Forward:
    return chain(new("Linear", width, 4 * width), new("GELU"), new("Linear", 4 * width, width))


def pre_norm_block(new: Builder, width: int, causal: bool) -> Forward:
    attend = chain(new("LayerNorm", width), attention(new, width, causal))
    mix = chain(new("LayerNorm", width), feed_forward(new, width))
    return chain(lambda x: x + attend(x), lambda x: x + mix(x))


def gpt(new: Builder, width: int = 256, depth: int = 4, length: int = 256) -> Forward:
    embed, positions = new("Embedding", VOCABULARY, width), new.positions(length, width)
    blocks = [pre_norm_block(new, width, causal=True) for _ in range(depth)]
    head = chain(new("LayerNorm", width), new("Linear", width, VOCABULARY, bias=False))
    return chain(lambda ids: embed(ids) + positions(), *blocks, head, lambda x: x.flatten(0, 1))


def bert(new: Builder, width: int = 384, depth: int = 4, length: int = 128) -> Forward:
    """Classifies sequences in which the token 0 is padding."""
    embed, positions = new("Embedding", VOCABULARY, width), new.positions(length, width)
    norm = new("LayerNorm", width)

    def block() -> Forward:
        attend, first_norm = attention(new, width), new("LayerNorm", width)
        mix, second_norm = feed_forward(new, width), new("LayerNorm", width)

        def forward(x: Any, mask: Any) -> Any:
            x = first_norm(x + attend(x, mask))
            return second_norm(x + mix(x))

        return forward

    blocks = [block() for _ in range(depth)]
    head = chain(new("Linear", width, width), new("Tanh"), new("Linear", width, 10))

    def forward(ids: Any) -> Any:
        x, mask = norm(embed(ids) + positions()), (ids != 0).reshape([-1, 1, 1, length])
        for each in blocks:
            x = each(x, mask)
        return head(x[:, 0])

    return forward


def vit(new: Builder, width: int = 192, depth: int = 12) -> Forward:
    """ViT-Tiny for pictures of 224 × 224, with the mean of the patches for a class token."""
    patches, positions = new("Conv2D", 3, width, 16, 16), new.positions(14 * 14, width)
    blocks = [pre_norm_block(new, width, causal=False) for _ in range(depth)]
    head = chain(new("LayerNorm", width), lambda x: x.mean(1), new("Linear", width, 1000))
    return chain(lambda x: patches(x).flatten(2).swapaxes(1, 2) + positions(), *blocks, head)


def gru(new: Builder) -> Forward:
    cells = new("GRU", 128, 256, 2, **({"batch_first": True} if new.lib.is_torch else {}))
    return chain(lambda x: cells(x)[0][:, -1], new("Linear", 256, 10))
