from sampan._functions.grad_mode import GradMode
from sampan._generated import ops
from sampan._tensor import to_tensor


@GradMode(enabled=True)
def run_check() -> None:
    """Checks a small product and its gradient, and says that all is well."""
    x = to_tensor([[1.0, 2.0], [3.0, 4.0]], stop_gradient=False)
    y = ops.matmul(x, x)
    y.sum().backward()
    found = (y.tolist(), None if x.grad is None else x.grad.tolist())
    if found != ([[7, 10], [15, 22]], [[7, 11], [9, 13]]):
        raise RuntimeError(f"run_check: a product and its gradient came out as {found}")
    print(f"Sampan works well on 1 {'GPU' if x.is_cuda else 'CPU'}.")
