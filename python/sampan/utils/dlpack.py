"""Exchange with other array libraries."""

from sampan._making import from_dlpack, to_dlpack

__all__ = ["from_dlpack", "to_dlpack"]
