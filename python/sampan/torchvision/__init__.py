"""The spelling of torchvision, over the data sets and image code of `sampan.vision`."""

#: That of the torchvision whose output this follows.
__version__ = "0.29.2"

_lazy = ("datasets", "io", "models", "ops", "transforms", "tv_tensors", "utils")
