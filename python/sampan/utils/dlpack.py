"""Exchange with other array libraries."""

from sampan._functions.creation import from_dlpack, to_dlpack

__all__ = ["from_dlpack", "to_dlpack"]
