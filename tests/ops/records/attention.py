from paddle import nn
from spec import Case, Data, Record, X, ints

VISIBLE = [[1, 0, 1], [1, 1, 0]]


def through_the_layer(query, key, value, attn_mask=None):
    _, heads, _, size = query.shape
    layer = nn.MultiHeadAttention(heads * size, heads, need_weights=True)
    layer.q_proj = layer.k_proj = layer.v_proj = layer.out_proj = nn.Identity()
    joined = (x.transpose([0, 2, 1, 3]).flatten(2) for x in (query, key, value))
    return layer(*joined, attn_mask)


BY_HEAD = X(2, 2, 2, 4), X(2, 2, 3, 4), X(2, 2, 3, 4)
BY_STEP = X(2, 2, 2, 4), X(2, 3, 2, 4), X(2, 3, 2, 1)

RECORDS = [
    Record(
        "multi_head_attention",
        [
            Case(*BY_HEAD),
            Case(*BY_HEAD, X(2, 1, 1, 3)),
            Case(*BY_HEAD, ints(VISIBLE)),
            Case(*BY_HEAD, Data(VISIBLE, "bool")),
        ],
        reference=through_the_layer,
    ),
    Record(
        "scaled_dot_product_attention",
        [
            Case(*BY_STEP),
            Case(*BY_STEP, X(2, 1, 2, 3), scale=0.25),
            Case(*BY_STEP, Data(VISIBLE, "bool")),
            Case(*BY_STEP, is_causal=True),
            Case(*BY_STEP, dropout_p=0.5),
            Case(*BY_STEP, dropout_p=0.5, training=False),
            Case(X(2, 4, 4), X(3, 2, 4), X(3, 2, 4)),
        ],
    ),
    Record(
        "split_heads",
        [Case(X(2, 3, 4), 2)],
        reference=lambda x, heads: x.reshape([0, 0, heads, -1]).transpose([0, 2, 1, 3]),
    ),
    Record(
        "subsequent_mask",
        [Case(3)],
        reference=lambda n: nn.Transformer(2, 1, 1, 1, 1).generate_square_subsequent_mask(n),
    ),
]
