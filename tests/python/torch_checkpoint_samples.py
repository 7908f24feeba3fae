"""The files in checkpoints/pytorch: what is in them, and how to tell that they were read rightly.

    python tests/python/torch_checkpoint_samples.py write FOLDER
    python tests/python/torch_checkpoint_samples.py check FOLDER

The library is real PyTorch, which wrote the files here, or Sampan under `python -m sampan`.
"""

import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

FOLDER = Path(__file__).resolve().parent / "checkpoints/pytorch"
DTYPES = (
    *("bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32"),
    *("float64", "complex64", "complex128"),
)
FORMATS = {"zip.pt": {}, "legacy.pt": {"_use_new_zipfile_serialization": False}}


def sample(torch):
    grid = torch.arange(12.0).reshape(3, 4)
    weight = torch.nn.Parameter(torch.tensor([1.0, 2.0]))
    weight.note = "frozen later"
    marked = torch.ones(1)
    marked.partner = grid
    return {
        "dtypes": {
            name: torch.tensor([[0, 1], [50, 100]]).to(getattr(torch, name)) for name in DTYPES
        },
        "views": [grid, grid.t(), grid[1:, ::2], grid[2, 3], grid[0].expand(2, 4), grid[3:]],
        "twice": (weight, weight),
        "marked": marked,
        "leaf": torch.ones(1, requires_grad=True),
        "conjugate": torch.tensor([1 + 2j]).conj(),
        "empty": [torch.zeros(0), torch.zeros(2, 0, dtype=torch.int64)],
        "norm": torch.nn.BatchNorm1d(2).state_dict(),
        "types": [torch.Size([2, 3]), torch.float16, torch.device("cpu")],
        "plain": [None, True, 2**70, 1.5, 1j, "三", b"\xff", {3}, Counter([4, 4]), {0: (1,)}],
    }


def outline(value):
    if hasattr(value, "requires_grad"):
        strides = value.stride() if value.numel() else ()
        about = value.dtype, value.shape, strides, value.requires_grad, value.tolist()
        return type(value).__name__, *about
    if isinstance(value, dict):
        return type(value).__name__, [(key, outline(item)) for key, item in value.items()]
    if isinstance(value, (list, tuple)):
        return type(value).__name__, [*map(outline, value)]
    return repr(value)


def check_loaded(torch, loaded):
    wanted = sample(torch)
    assert [*loaded] == [*wanted]
    for key in wanted:
        got, want = outline(loaded[key]), outline(wanted[key])
        assert got == want, f"{key} is {got}, not {want}"
    grid, transposed, part, last, *_ = loaded["views"]
    grid.add_(100)
    assert (transposed[1, 0].item(), part[0, 1].item(), last.item()) == (101, 106, 111)
    assert loaded["twice"][0] is loaded["twice"][1] and loaded["twice"][0].note == "frozen later"
    assert loaded["marked"].partner is grid
    assert loaded["norm"]._metadata == {"": {"version": 2}}


def write(torch, folder):
    folder.mkdir(exist_ok=True)
    for name, options in FORMATS.items():
        torch.save(sample(torch), folder / name, **options)
    # Sampan reads these two, and cannot write them.
    if torch.__name__ == "torch":
        narrow = ("uint16", "uint32", "uint64", "float8_e5m2", "float8_e4m3fn")
        values = torch.tensor([0, 3, 192])
        torch.save(
            {name: values.to(getattr(torch, name))[1:] for name in narrow}, folder / "wide.pt"
        )
        torch.save(torch.nn.ReLU(), folder / "module.pt")


def check(torch, folder):
    for name in FORMATS:
        check_loaded(torch, torch.load(folder / name, weights_only=name == "zip.pt"))
    check_loaded(torch, torch.load(folder / "zip.pt", mmap=True))


if __name__ == "__main__":
    action, folder = sys.argv[1:]
    {"write": write, "check": check}[action](import_module("torch"), Path(folder))
