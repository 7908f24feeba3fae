from types import SimpleNamespace

from sampan._bridge.place import has_cuda

#: `allow_tf32` permits less precise products. Sampan's have full precision either way.
matmul = SimpleNamespace(allow_tf32=False)


def is_built() -> bool:
    return has_cuda()
