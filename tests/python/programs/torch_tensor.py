"""A tensor's attributes, its copies, its backward pass, and assertions about it."""

import copy
import pickle

import numpy as np
import torch


def show(*expressions):
    for expression in expressions:
        print(f"{expression}: {eval(expression)}")


def refuse(*statements):
    for statement in statements:
        try:
            exec(statement)
        except (RuntimeError, IndexError, TypeError, ValueError):
            print(f"{statement}: refused")
        else:
            print(f"{statement}: accepted")


x = torch.arange(6.0).reshape(2, 3)
images = torch.zeros(1, 2, 3, 4).to(memory_format=torch.channels_last)
show(
    *("x.itemsize, x.nbytes, x.is_cpu, x.is_sparse, x.layout", "x[1].storage_offset()", "x.H"),
    *("x.new(2, 1).shape, x.long().new([1, 2]), x.new(range(2)), x.new()", "x.to(int).dtype"),
    *("x.type(), x.bfloat16().type(), x.type('torch.IntTensor').dtype", "torch.LongTensor"),
    *("isinstance(x, torch.FloatTensor), isinstance(x, torch.LongTensor)", "(1,) + x.shape * 2"),
    "images.stride(), images.is_contiguous(), images.contiguous().stride()",
    *("images.is_contiguous(memory_format=torch.channels_last)", "x.clone().apply_(abs)"),
    *("torch.empty(0).set_(x).data_ptr() == x.data_ptr()", "x.clone().resize_(3, 3)[1]"),
    *("copy.deepcopy(x.dtype) is x.dtype", "pickle.loads(pickle.dumps(x.max(0)))"),
)

plain, parameter = torch.ones(2, requires_grad=True), torch.nn.Parameter(torch.ones(2))
plain.note = ["kept"]
(plain * parameter).sum().backward()
for duplicate in (copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))):
    for original in (plain, parameter):
        twin = duplicate(original)
        print(type(twin).__name__, twin.requires_grad, twin.grad, end=" ")
        print(twin.data_ptr() == original.data_ptr(), getattr(twin, "note", None))
first, second = copy.deepcopy([parameter, parameter])
print(first is second, plain.numpy(force=True))

a, b = torch.tensor([1.0, 2.0], requires_grad=True), torch.tensor(3.0, requires_grad=True)
middle = a * b
middle.retain_grad()
loss = (middle**3).sum()
loss.backward(inputs=[b], retain_graph=True)
print(a.grad, b.grad, middle.retains_grad)
middle.grad = None
loss.backward(create_graph=True)
print(a.grad.detach(), b.grad.detach(), middle.grad.detach(), a.grad.requires_grad)
slope, a.grad = a.grad, None
del b.grad
slope.sum().backward()
print(a.grad, b.grad)
refuse(
    *("loss.backward()", "(a * a).sum().backward(inputs=[x])", "(b * 1j).backward()"),
    *("copy.deepcopy(middle)", "x.retain_grad()", "a.resize_(3)", "images.H", "a.apply_(abs)"),
    "x.contiguous(memory_format=torch.channels_last)",
)

for arguments in (
    *("x, x + 1e-6", "x, x + 1e-3", "x, x + 1e-3, rtol=0, atol=0.01", "x, x, rtol=0", "x, x[0]"),
    *(
        "x, x.double()",
        "x, x.double(), check_dtype=False",
        "x.long(), x.long() + 1",
        "x / 0, x / 0",
    ),
    *(
        "x / 0, x / 0, equal_nan=True",
        "[x, {'k': 1}], (x, {'k': 1})",
        "1, 1.0",
        "[x], [x, x]",
        "x, 1",
    ),
    *("{'k': x}, {'j': x}", "x.numpy(), x.numpy()", "x.numpy(), x", "np.float32(1), 1.0"),
    *("x.T.contiguous(), x.T, check_stride=True", "parameter, plain", "None, None", "'a', 'a'"),
    "parameter, plain, allow_subclasses=False",
):
    try:
        print(arguments, "->", eval(f"torch.testing.assert_close({arguments})"))
    except (AssertionError, TypeError, ValueError) as error:
        print(arguments, "->", type(error).__name__)
try:
    torch.testing.assert_close(np.ones(2), np.zeros(2), msg=lambda _: "my own message")
except AssertionError as error:
    print(error)

for kind in (int, float, complex):
    for numbers in ([1.5], [1.0, 2.0], [], [float("nan")]):
        try:
            print(kind(torch.tensor(numbers)))
        except ValueError:
            print(kind.__name__, "of", numbers, "is a ValueError")
