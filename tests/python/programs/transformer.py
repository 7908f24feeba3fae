"""Attention and transformers: their keys, and their results after one seed."""

import paddle
from paddle import nn


def show(label, nest):
    for x in paddle.utils.flatten(nest):
        weighted = x.flatten() * paddle.arange(x.size).astype(x.dtype).cos()
        print(label, list(x.shape), f"{float(weighted.sum()):.6f}")


paddle.set_default_dtype("float64")
paddle.seed(4)
source, target = paddle.randn([2, 3, 4]), paddle.randn([2, 2, 4])
visible = paddle.to_tensor([[1, 1, 0], [1, 0, 0]]).reshape([2, 1, 1, 3])

attention = nn.MultiHeadAttention(4, 2, 0.25, need_weights=True)
show("dropout", attention(source))
show("masked", attention.eval()(target, source, source, visible))
cache = attention.gen_cache(source)
for step in range(2):
    *results, cache = attention(source[:, step : step + 1], cache=cache)
    show("growing", (results, cache))
show("fixed", attention(target, cache=attention.gen_cache(source, source, attention.StaticCache)))
narrow = nn.MultiHeadAttention(4, 1, kdim=2, vdim=1, bias_attr=False)
print(*narrow.state_dict())
show("narrow", narrow(target, source[..., :2], source[..., :1]))

layer = nn.TransformerEncoderLayer(4, 2, 8, 0.0, "tanh", normalize_before=True)
encoder = nn.TransformerEncoder(layer, 2, nn.LayerNorm(4))
print(layer, [p.name for p in encoder.parameters()])
show("encoder", encoder(source, visible.astype("bool")))
show("cached", encoder(source, None, encoder.gen_cache(source)))

whole = nn.Transformer(4, 2, 1, 2, 8, 0.2, attn_dropout=0.1, bias_attr=[False, True])
print(*whole.state_dict())
causal = whole.generate_square_subsequent_mask(2)
print(causal.tolist())
show("training", whole(source, target, visible, causal, visible))
show("inferring", whole.eval()(source, target, tgt_mask=causal))
cache = whole.decoder.gen_cache(source)
for step in range(2):
    output, cache = whole.decoder(target[:, step : step + 1], source, cache=cache)
    show("decoding", (output, cache[1]))
print(len(whole.decoder.gen_cache(source, do_zip=True)))
