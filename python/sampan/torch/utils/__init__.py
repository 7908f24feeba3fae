"""The place in which PyTorch keeps `data` and `checkpoint`."""

_lazy = ("checkpoint", "data")
