import paddle
from paddle.autograd import PyLayer, saved_tensors_hooks

stored = []


def pack(x):
    stored.append(x.tolist())
    return len(stored) - 1


def unpack(position):
    return paddle.to_tensor(stored[position])


class Cube(PyLayer):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x**3

    @staticmethod
    def backward(ctx, grad):
        return 3 * ctx.saved_tensor()[0] ** 2 * grad


a = paddle.to_tensor([1.0, 2.0], stop_gradient=False)
b = paddle.to_tensor([3.0, 5.0], stop_gradient=False)
with saved_tensors_hooks(pack, unpack):
    product = a * b
(product * product).sum().backward()
print(stored, a.grad.tolist(), b.grad.tolist())

c = paddle.to_tensor([1.0, 2.0], stop_gradient=False)
with saved_tensors_hooks(pack, unpack):
    cube = Cube.apply(c)
# The gradient comes from what `unpack` returns.
stored[-1] = [10.0, 20.0]
cube.sum().backward()
print(c.grad)
