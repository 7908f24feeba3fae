import paddle

nan, inf = float("nan"), float("inf")
for data in (
    3,
    2.5,
    True,
    [],
    [[], []],
    [1, -20, 300],
    [[1.0, -2.0], [30.0, 4.0]],
    [0.1, 123.456, -7.0],
    [1e-9, 1.0],
    [1e9, 2e12],
    [nan, inf, -inf, 1.0],
    [nan, 0.25],
    [[True, False], [False, True]],
    [1 + 2j, -3.5 - 1j],
    [2**62, -(2**53) - 1],
):
    print(paddle.to_tensor(data))
for dtype in ("uint8", "int8", "int16", "int32", "float16", "bfloat16", "float64", "complex128"):
    print(paddle.to_tensor([1.5, 100.25]).astype(dtype))

print(paddle.arange(50), paddle.arange(24.0).reshape([2, 3, 4]) / 7, sep="\n")
print(paddle.arange(2000), paddle.arange(4000).reshape([2, 20, 100]), sep="\n")
print([paddle.ones([2]), paddle.to_tensor(1.0, stop_gradient=False)])

x = paddle.linspace(0, 1, 12).reshape([3, 4])
paddle.set_printoptions(precision=3)
print(x)
paddle.set_printoptions(threshold=5, edgeitems=1, sci_mode=True)
print(x)
paddle.set_printoptions(8, 1000, 3, False, 30)
print(x.flatten())
paddle.set_printoptions(linewidth=80)

print(x.shape, x.dtype, x.place, x.ndim, x.size, x.stop_gradient, type(x), x.is_leaf, x.grad)
print(f"{x[1, 1]} {x[1, 1]:.3f} {x.sum():8.2e}", x[0].tolist(), x[2, 3].item(), len(x))
print(paddle.topk(x, 1), paddle.max(x, axis=1), repr(x.numpy()), sep="\n")
