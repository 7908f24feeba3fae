"""Jacobians and Hessians: their shapes, their parts, and gradients through them."""

import paddle
from paddle.autograd import hessian, jacobian


def variable(data):
    return paddle.to_tensor(data, "float64", stop_gradient=False)


def show(name, tensor):
    print(
        name,
        list(tensor.shape),
        tensor.stop_gradient,
        (tensor.numpy().astype(float).round(6) + 0).tolist(),
    )


def show_parts(name, matrix, keys):
    print(name, type(matrix).__name__, matrix.shape)
    for key in keys.split():
        show(f"  [{key}]", eval(f"matrix[{key}]"))


s, u, v = variable(1.5), variable([0.5, -1.0]), variable([1.0, 2.0, 3.0])
w = variable([[1.0, 2.0, -1.0], [0.5, 0.0, 3.0]])

y = paddle.tanh(w @ v / 10) * u * s
show_parts("vector", jacobian(y, v), ": 1 -2 0,2 :,1 1:,:2 ::2,::2 :-1,-1")
show_parts("by a scalar", jacobian(y, s), ": 1 1:")
show_parts("of a scalar", jacobian(y.sum(), v), ": -1 :2")
show_parts("unused", jacobian(u * u, v), ":")
show_parts("constant", jacobian(paddle.ones([2], "float64"), v), ":")
show_parts("linear", jacobian(2 * v, v), ":")
print(jacobian(s**3, s).shape, jacobian(s**3, s).item())
for row in jacobian((y, v * v), [u, v]):
    for block in row:
        show("block", block[:])
print([block.shape for block in jacobian([y, s * s], v) + jacobian(y, (s, u))])

matrix = jacobian(v * v.sum(), v)
for source in ("m + 1", "m - m", "m * v", "m / 2", "m**2", "m @ v", "m > 2", "m.T", "m.sum()"):
    show(source, eval(source, {"m": matrix, "v": v}))

samples = variable([0.5, 2.0])
outputs = paddle.sin(w) * w.sum(1, keepdim=True) * samples.unsqueeze(1)
show_parts("batch", jacobian(outputs[:, :2], w, 0), ": 1 :,1 :,:,2 0,1,2 1:,:1,1:")
show_parts("batch of scalars", jacobian(outputs.sum(1), w, 0), ": :,: :,1 1,2")
show_parts("batch by scalars", jacobian(outputs, samples, batch_axis=0), ": :,1 1,:")
show_parts("batch of both", jacobian(samples**3, samples, 0), ": 1")

energy = (v * v * v).sum() * (u * u).sum() + v[0] * v[1] * s
show_parts("hessian", hessian(energy, v), ": 1 :,0 2,2")
show_parts("of one element", hessian(energy.reshape([1]), u), ":")
show_parts("of a sum", hessian(v.sum(), v), ":")
print(hessian(s**3, s).shape, hessian(s**3, s).item())
for row in hessian(energy, (u, v, s))[:2]:
    for block in row:
        show_parts("block", block, ":")
show_parts("batch", hessian(outputs.sum(1), w, 0), ": :,0,1")
show_parts("batch of columns", hessian((w**3).sum(1, keepdim=True), w, 0), ":,2")
show_parts("batch of scalars", hessian(samples**3, samples, 0), ":")

# The loss of a physics-informed network holds derivatives by its input.
points, weight = variable([[0.2], [0.7]]), variable([[0.5, -1.5]])
field = paddle.tanh(points @ weight).sum(1, keepdim=True)
residual = hessian(field, points, 0)[:, 0] + jacobian(field, points, 0)[:, 0]
(residual**2).mean().backward()
show("weight", weight.grad.detach())

for source in (
    "jacobian(w, v)",
    "jacobian(v, w)",
    "jacobian(s, w, 0)",
    "jacobian(w, w.unsqueeze(0), 0)",
    "jacobian(w, w, 1)",
    "jacobian(y, v)[2]",
    "jacobian(y, v)[0, 3]",
    "jacobian(s * s, s)[0]",
    "hessian(v, v)",
    "hessian(w, w, 0)",
    "hessian(w.sum(), w)",
    "hessian(w.sum(1), w, 1)",
):
    try:
        eval(source)
        print(source, "passes")
    except Exception as error:
        print(source, type(error).__name__)
