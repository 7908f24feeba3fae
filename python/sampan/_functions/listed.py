from typing import Any


def listed(value: Any) -> list[Any]:
    """For an argument that takes one item, a list or tuple of them, or None."""
    return list(value) if isinstance(value, (list, tuple)) else [] if value is None else [value]
