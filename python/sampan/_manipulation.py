"""The Python forms of manipulation ops that take or give more than the core's do."""

__all__: list[str] = []
