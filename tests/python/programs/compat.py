import paddle
from paddle import compat
from paddle.compat import nn
from paddle.compat.nn import functional as F


def show(label, *tensors):
    for x in tensors:
        values = x.astype("float64").flatten().tolist()
        print(label, list(x.shape), x.dtype, [round(v, 3) + 0 for v in values[:12]])


paddle.seed(7)
x = paddle.to_tensor([[3.0, 1.0, 2.0, 1.0], [0.5, 9.0, 4.0, 7.0]])
show("max", compat.max(x), *compat.max(x, 1), *compat.max(x, dim=0, keepdim=True))
show("min", compat.min(x, x.flip(1)), compat.min(x, other=x * 0), compat.min(x, -1).indices)
show("median", compat.median(x), *compat.median(x[1:], 1, True))
show("nanmedian", *compat.nanmedian(paddle.to_tensor([[2, paddle.nan, 1, 3], [paddle.nan] * 4]), 1))
show("sort", *compat.sort(x, descending=True, stable=True))
show("split", *compat.split(x, 3, 1), *paddle.functional.split(x, [1, 1]))
show("unique", *compat.unique(x[0], return_inverse=True, return_counts=True))
show("slogdet", *compat.slogdet(x[:, :2]))
out = (paddle.empty([2]), paddle.empty([2], "int64"))
compat.max(x, 1, out=out)
show("out", *out)
print(compat.equal(x[0], x[0].astype("int32")), compat.equal(x[1], x[0]))
show("special", paddle.special.softmax(x, 1), paddle.special.logsumexp(x, 1))

images = paddle.rand([1, 2, 3, 4])
show("pad", F.pad(x, [1, 0], value=5), F.pad(x, [0, 1, 1, 0]), F.pad(x, [2, 1], "reflect"))
show("pad", F.pad(images, [1, 1, 0, 1], "circular"), F.pad(images[0], [1, 0, 1, 0], "replicate"))
show("unfold", F.unfold(images, 2, padding=1, stride=2), nn.Unfold(2, 2)(images))
show("pool", nn.AvgPool2d(2, padding=1)(images), nn.AvgPool1d(3, 2, 1, False, False)(images[0]))
show("pool", nn.AvgPool3d(2, divisor_override=3)(images[None]), nn.Softmax(0)(x))
show("attention", F.scaled_dot_product_attention(images, images, images, is_causal=True))
linear = nn.Linear(4, 3)
print(linear)
show("linear", linear.weight, linear.bias, linear(x))

query, memory = paddle.randn([3, 2, 4]), paddle.randn([5, 2, 6])
padding = paddle.arange(5) >= paddle.to_tensor([[5], [2]])
own = nn.MultiheadAttention(4, 2)
show("self", *own(query, query, query, is_causal=True))
show("one", *own(query[:, 0], query[:, 1], query[:, 1], average_attn_weights=False))
show("masked", *own(query, query, query, attn_mask=paddle.randn([4, 3, 3])))
cross = nn.MultiheadAttention(4, 2, add_bias_kv=True, add_zero_attn=True, kdim=6, vdim=6)
show("cross", *cross(query, memory, memory, padding))
first = nn.MultiheadAttention(4, 1, bias=False, batch_first=True)
show("batch first", *first(query, query, query))
for layer in (own, cross, first):
    print({name: list(value.shape) for name, value in layer.state_dict().items()})
