"""The hand-written functions of `paddle` that are not also methods of `Tensor`."""
