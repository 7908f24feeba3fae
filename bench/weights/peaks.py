"""The peak memory of saving and of loading weights, as a multiple of their size. Linux only.

python bench/weights/peaks.py MEGABYTES
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

FORMATS: dict[str, dict[str, int]] = {
    "safetensors": {"safetensors": True},
    "pdparams": {},
    "pdparams-protocol-2": {"protocol": 2},
    "onnx": {},
}
WIDTH = 500


def status(field: str) -> int:
    return 1024 * int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0])


def measure(megabytes: int, action: str, kind: str, path: str) -> None:
    import sampan as paddle
    from sampan import nn

    def network(rows: int, layers: int) -> nn.Layer:
        with paddle.LazyGuard():
            linears = (nn.Linear(WIDTH, WIDTH) for _ in range(layers))
            return nn.Sequential(nn.Embedding(rows, WIDTH), *linears)

    def run(net: nn.Layer, path: str) -> None:
        if action == "save":
            for weight in net.parameters():
                weight.set_value(paddle.full(weight.shape, 0.1))
            if kind == "onnx":
                paddle.jit.save(net, path, [paddle.static.InputSpec([None], "int64")])
            else:
                paddle.save(net.state_dict(), path, **FORMATS[kind])
        elif kind == "onnx":
            paddle.jit.load(path)
        else:
            net.set_state_dict(paddle.load(path))

    # A small round first, so that importing is not counted.
    run(network(1, 1), f"{path}.small")
    before = status("VmRSS")
    # Half of the size is in one tensor.
    run(net := network(megabytes // 2 * WIDTH, megabytes // 2), path)
    size = sum(4 * weight.size for weight in net.parameters())
    print(f"{action} {kind} {(status('VmHWM') - before) / size:.2f}")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        measure(int(sys.argv[1]), *sys.argv[2:])
    else:
        with TemporaryDirectory() as folder:
            for kind in FORMATS:
                for action in ("save", "load"):
                    command = [sys.executable, *sys.argv, action, kind, f"{folder}/weights"]
                    subprocess.run(command, check=True)
