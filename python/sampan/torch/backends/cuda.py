from sampan._bridge.place import has_gpu_backend
from sampan.torch.backends._tf32 import switch


class _Products:
    allow_tf32 = switch("FLAGS_cublas_allow_tf32")


matmul = _Products()


def is_built() -> bool:
    return has_gpu_backend()
