"""The values of earlier cells: `_`, `__`, `___` and `Out`."""

import builtins

_MAX_RESULTS = 20
_MAX_ELEMENTS = 1_000_000


def _is_large(value: object) -> bool:
    if type(value).__module__.partition(".")[0] not in ("sampan", "numpy", "pandas"):
        return False
    size = getattr(value, "size", None)
    return isinstance(size, int) and size > _MAX_ELEMENTS


def reset_results() -> None:
    # As builtins, these give way to the user's own variables, and are not listed with them.
    vars(builtins).update(Out={}, _="", __="", ___="")


def remember(count: int, value: object) -> None:
    names = vars(builtins)
    results = names["Out"]
    if value is not results:
        names.update(_=value, __=names["_"], ___=names["__"])
        results[count] = value
    if len(results) > _MAX_RESULTS:
        del results[next(iter(results))]


def forget_large(count: int) -> None:
    """A tab has little memory, so a large value of a cell before `count` is not kept for these."""
    names = vars(builtins)
    results = names["Out"]
    for key in [key for key, value in results.items() if key < count and _is_large(value)]:
        del results[key]
    for name in ("_", "__", "___"):
        if names[name] is not results.get(count) and _is_large(names[name]):
            names[name] = ""
