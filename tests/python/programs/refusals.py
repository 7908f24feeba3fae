"""The type of exception for each kind of bad input, none of which may change the tensor."""

import paddle

x = paddle.arange(6.0).reshape([2, 3])
leaf = paddle.ones([2], "float32")
leaf.stop_gradient = False

for source in (
    "paddle.to_tensor([[1, 2], [3]])",
    "paddle.to_tensor('text')",
    "paddle.to_tensor(None)",
    "paddle.zeros([2, -3])",
    "paddle.zeros([2], 'float33')",
    "x + paddle.ones([4])",
    "x + paddle.ones([3], 'int64')",
    "x @ x",
    "x.reshape([4, 2])",
    "x.reshape([-1, -1])",
    "x.transpose([0, 0])",
    "x.sum(axis=2)",
    "x.argmax(axis=-3)",
    "x.unsqueeze(4)",
    "x.expand([2, 4])",
    "x[2]",
    "x[0, -4]",
    "x[0, 0, 0]",
    "x[paddle.to_tensor([True, False, True])]",
    "x.__setitem__(5, 1.0)",
    "x.__setitem__(0, paddle.ones([2]))",
    "x.add_(paddle.ones([2, 2, 3]))",
    "x.item()",
    "bool(x)",
    "x.sum()[0]",
    "x.sum().numpy()[0]",
    "x.topk(4)",
    "x.split(2, axis=1)",
    "paddle.concat([x, x.T])",
    "paddle.stack([x, x.T])",
    "paddle.gather(x, paddle.to_tensor([2]))",
    "paddle.einsum('ij,jk', x, x)",
    "paddle.randint(3, 3)",
    "leaf.add_(leaf)",
    "paddle.no_such_function",
    "x.no_such_method",
):
    try:
        eval(source)
    except Exception as error:
        print(source, "raises", type(error).__name__)
    else:
        print(source, "is accepted")
print(x)
