"""The Python forms of maths ops that take or give more than the core's do."""

__all__: list[str] = []
