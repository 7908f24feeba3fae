"""The Python forms of sampling ops that take or give more than the core's do."""

__all__: list[str] = []
