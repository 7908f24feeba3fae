"""Embeddings, bilinear forms, and the functions that rework a layer's weights."""

import paddle
from paddle import nn


def show(label, *tensors):
    for x in tensors:
        print(label, list(x.shape), *(f"{value:.6f}" for value in x.flatten().tolist()))


paddle.set_default_dtype("float64")
paddle.seed(5)
ids = paddle.to_tensor([[0, 3], [3, 2]])
table = nn.Embedding(4, 2, padding_idx=-2, name="words")
table(ids).sum().backward()
print(table, table.weight.name)
show("padded", table.weight, table.weight.grad)
capped = nn.Embedding(4, 2, max_norm=0.5, weight_attr=nn.initializer.Normal())
show("capped", capped(ids), capped.weight)
form = nn.Bilinear(2, 3, 2)
print(form)
show("bilinear", form(paddle.randn([2, 2]), paddle.randn([2, 3])), form.bias)

x = paddle.randn([2, 3])
for dim in (0, 1, None):
    layer = nn.utils.weight_norm(nn.Linear(3, 2), dim=dim)
    print([(key, p.name) for key, p in layer.state_dict().items()])
    layer.weight_g.set_value(layer.weight_g * 2)
    layer(x).square().sum().backward()
    show("weight_norm", layer.weight, layer.weight_g.grad, layer.weight_v.grad)
    nn.utils.remove_weight_norm(layer)
    print(list(layer.state_dict()))
    show("removed", layer(x))

layer = nn.utils.spectral_norm(nn.Linear(3, 2), n_power_iterations=2)
print(list(layer.state_dict()))
(layer(x) + layer(x)).square().sum().backward()
show(
    "spectral",
    layer.weight,
    layer.weight_orig.grad,
    layer.weight_u,
    layer.eval()(x),
    layer.weight_v,
)

source, target = nn.Linear(2, 2), nn.Linear(2, 2)
vector = nn.utils.parameters_to_vector(source.parameters())
nn.utils.vector_to_parameters(vector + 1, target.parameters())
print(vector.stop_gradient, target.weight.stop_gradient)
show("vector", vector, *target.parameters())

for name in ("uniform_", "normal_", "trunc_normal_", "xavier_normal_", "kaiming_uniform_", "eye_"):
    getattr(nn.init, name)(target.weight)
    show(name, target.weight)
