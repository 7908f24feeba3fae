"""After one seed, every initializer gives Paddle's weights, and uses up as many draws."""

import paddle
from paddle import nn
from paddle.nn import initializer as init


def show(label, tensor):
    print(label, list(tensor.shape), tensor.dtype, *(f"{x:.6f}" for x in tensor.flatten().tolist()))


paddle.seed(7)
for dtype in ("float32", "float64"):
    for initializer, shape in [
        (None, [3, 2]),
        (None, [4]),
        (init.Constant(0.25), [2]),
        (init.Assign([[1, 2], [3, 4]]), [2, 2]),
        (init.Assign(paddle.to_tensor([0.5, 1.5, 2.5])), [1]),
        (init.Uniform(), [5]),
        (init.Uniform(0.1, 0.3), [2, 2]),
        (init.Normal(), [5]),
        (init.Normal(1.0, 0.02), [2, 2]),
        (init.TruncatedNormal(), [5]),
        (init.TruncatedNormal(1.0, 3.0, -1.0, 1.5), [5]),
        (init.TruncatedNormal(std=0.02), [3]),
        (init.XavierUniform(), [2, 1, 2, 2]),
        (init.XavierUniform(fan_in=10, gain=2.0), [3]),
        (init.XavierNormal(), [3, 1, 2]),
        (init.XavierNormal(fan_out=20), [2, 2]),
        (init.KaimingUniform(), [3, 2]),
        (init.KaimingUniform(negative_slope=0.3, nonlinearity="leaky_relu"), [1, 2, 3]),
        (init.KaimingNormal(), [2, 1, 2, 2]),
        (init.KaimingNormal(fan_in=9, nonlinearity="tanh"), [3]),
        (init.KaimingNormal(mode="fan_out"), [3, 1, 2]),
        (init.Orthogonal(), [3, 2]),
        (init.Orthogonal(2.0), [2, 2, 2]),
        (init.Dirac(), [3, 2, 3]),
        (init.Dirac(groups=2), [4, 1, 2, 2]),
    ]:
        made = paddle.create_parameter(shape, dtype, default_initializer=initializer)
        show(type(initializer).__name__, made)
for shape in ([2, 1, 3, 3], [1, 1, 4, 4]):
    show("Bilinear", paddle.create_parameter(shape, "float32", default_initializer=init.Bilinear()))

for name in ("linear", "conv2d", "conv1d_transpose", "tanh", "relu", "leaky_relu", "selu"):
    print(name, f"{init.calculate_gain(name):.6f} {init.calculate_gain(name, 0.5):.6f}")

layer = nn.Linear(2, 2)
show("default", layer.weight)
show("default", layer.bias)
init.Normal()(layer.weight)
show("again", layer.weight)
print(layer.weight.stop_gradient, layer.weight.is_leaf)

init.set_global_initializer(init.Constant(2.0), init.Constant(3.0))
for layer in (nn.Linear(1, 2), nn.Linear(1, 2, init.Constant(4.0))):
    show("global", paddle.concat([layer.weight[0], layer.bias]))
show("global", layer.create_parameter([1], default_initializer=init.Constant(5.0)))
init.set_global_initializer(None)
show("restored", nn.Linear(1, 2).weight)
