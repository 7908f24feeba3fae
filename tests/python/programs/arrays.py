"""Tensors to and from NumPy."""

import numpy as np
import paddle

for dtype in ("bool", "uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"):
    array = np.array([[0, 1, 2], [3, 4, 100]], dtype)
    x = paddle.to_tensor(array.T[::-1])
    print(x.dtype, x.tolist(), repr(x.numpy()))
print(repr(paddle.to_tensor(np.array([1 + 2j], "complex64")).numpy()))
print(
    paddle.to_tensor(np.float64(1.5)), paddle.to_tensor(np.int32(2)), paddle.to_tensor(np.ones(()))
)
print(paddle.to_tensor([np.ones(2), np.zeros(2)]), paddle.to_tensor(np.zeros((0, 2))))
print(paddle.to_tensor(np.array([2**53 + 1])).numpy(), paddle.to_tensor(np.arange(3), "float32"))
for integers in (np.array([1]), np.arange(1), np.ones(1, int), np.ones(1, np.int32)):
    print(paddle.to_tensor(integers).dtype, paddle.zeros([1], integers.dtype).dtype)
np.random.seed(0)
print(paddle.to_tensor(np.random.randint(0, 10, 3)), paddle.to_tensor(np.random.choice(9, 2)))
print(paddle.to_tensor(np.ones(1).astype("int32") + 1), paddle.arange(2) + np.array([1, 2]))

array = np.ones(3, "float32")
x = paddle.to_tensor(array)
array[0] = 5
x.numpy()[1] = 6
print(x, np.asarray(x), np.array(x, "int32"), np.array([x, x]).shape, x[::2].numpy())
print(x + array, array * x, x * np.float32(2), x == array, x[np.array([2, 0])], sep="\n")
x[np.array([True, False, True])] = 3
x[1:] = np.array([7, 8], "float32")
print(x, x.reshape(np.array([3, 1]).tolist()).shape, paddle.zeros([np.int64(2)]).shape)
print(np.allclose(x, x.numpy()), float(x[0]), repr(x.sum().numpy()))
