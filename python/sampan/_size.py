from typing import Any, SupportsIndex


class Size(list[int]):
    """A shape in Paddle 3: a list that also equals a tuple, and prints its own name."""

    def __repr__(self) -> str:
        return f"paddle.Size({list(self)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (list, tuple)) and list(self) == list(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __getitem__(self, key: SupportsIndex | slice) -> Any:
        found = super().__getitem__(key)
        return Size(found) if isinstance(found, list) else found

    def __add__(self, other: Any) -> Any:
        return Size([*self, *other])
