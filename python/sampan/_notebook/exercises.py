"""Checks the answer to an exercise."""

import cmath
import json
import reprlib
from typing import Any, NamedTuple, TypedDict

from sampan._bridge.arrays import is_numpy
from sampan._generated import ops
from sampan._notebook.variables import is_instance, tensor_in
from sampan._tensor.data import as_dtype
from sampan._tensor.size import Size

_TOLERANCE = 1e-4
_MAX_TEXT, _MAX_ITEMS = 200, 12
#: How JavaScript and the pictures write the numbers that JSON lacks.
_NOT_FINITE = ("nan", "inf", "-inf", "NaN", "Infinity", "-Infinity")


class Mistake(TypedDict):
    subject: str
    aspect: str
    got: str
    wanted: str


class _Unmet(BaseException):
    """Ends a check, through any `except Exception` of its own."""


class _Answer(NamedTuple):
    value: Any
    #: None for all but tensors.
    dtype: str | None


def _shape(value: Any) -> list[int] | None:
    """None for all but numbers and even nests of them."""
    if (tensor := tensor_in(value)) is not None:
        return ops.shape_of(tensor)
    if is_numpy(value):
        return list(value.shape) if value.dtype.kind in "biufc" else None
    if not isinstance(value, (list, tuple, range)):
        return [] if isinstance(value, (int, float, complex)) else None
    first, *others = [_shape(item) for item in value] or [[]]
    is_even = first is not None and all(other == first for other in others)
    return [len(value), *(first or ())] if is_even else None


def _plain(value: Any) -> Any:
    if tensor_in(value) is not None or is_numpy(value):
        return value.tolist()
    return [_plain(item) for item in value] if isinstance(value, (list, tuple, range)) else value


def _text(value: Any) -> str:
    def written(item: object) -> str:
        if isinstance(item, list):
            rest = ["…"] * (len(item) > _MAX_ITEMS)
            return f"[{', '.join([*map(written, item[:_MAX_ITEMS]), *rest])}]"
        if isinstance(item, float):
            return repr(float(f"{item:.6g}"))
        return repr(item) if isinstance(item, str) else reprlib.repr(item)

    return _cut(written(_plain(value)))


def _cut(text: str) -> str:
    return text if len(text) <= _MAX_TEXT else f"{text[: _MAX_TEXT - 1]}…"


def _agree(got: Any, wanted: Any) -> bool:
    if isinstance(got, list) and isinstance(wanted, list):
        return len(got) == len(wanted) and all(map(_agree, got, wanted))
    if not all(isinstance(number, (int, float, complex)) for number in (got, wanted)):
        return bool(got == wanted)
    if isinstance(got, int) and isinstance(wanted, int):
        return got == wanted
    if cmath.isnan(wanted):
        return cmath.isnan(got)
    if cmath.isinf(wanted):
        return bool(got == wanted)
    return bool(abs(got - wanted) <= _TOLERANCE * (1 + abs(wanted)))


def _mistake(subject: str, answer: _Answer, wanted: Any, dtype: str | None) -> Mistake | None:
    def unmet(aspect: str, got: str, instead: str) -> Mistake:
        return {"subject": subject, "aspect": aspect, "got": got, "wanted": instead}

    got = answer.value
    if got is ...:
        return unmet("missing", "", "")
    if dtype is not None and answer.dtype is None:
        return unmet("type", type(got).__name__, "Tensor")
    shape, wanted_shape = _shape(got), _shape(wanted)
    # In Paddle 2 no tensor is without an axis.
    if shape == [1] and wanted_shape == [] and answer.dtype and ops.get_dialect() == 2:
        got, shape = _plain(got)[0], []
    # To a learner, the shape of a shape would be a riddle.
    is_size = isinstance(got, Size) or is_instance(got, "sampan.torch", "Size")
    is_size = is_size or subject.endswith(".shape")
    if None not in (shape, wanted_shape) and shape != wanted_shape and not is_size:
        return unmet("shape", str(shape), str(wanted_shape))
    if dtype is not None and answer.dtype != dtype:
        return unmet("dtype", str(answer.dtype), dtype)
    if not _agree(_plain(got), _plain(wanted)):
        return unmet("value", _text(got), _text(wanted))
    return None


def _missing(name: str) -> Mistake:
    return {"subject": name, "aspect": "missing", "got": "", "wanted": ""}


def _raised(subject: str, error: BaseException, names: tuple[str, ...]) -> Mistake:
    """`names` are those that were asked for, and not those that the learner's functions lack."""
    if isinstance(error, NameError) and error.name and error.name in names:
        return _missing(error.name)
    text = f"{type(error).__name__}: {error}".splitlines()[0].removesuffix(": ")
    return {"subject": subject, "aspect": "error", "got": _cut(text), "wanted": ""}


def _judged(
    expression: str, wanted: object, dtype: Any, variables: dict[str, Any]
) -> Mistake | None:
    code = compile(expression, "<expect>", "eval")
    if blanks := [name for name in code.co_names if variables.get(name) is ...]:
        return _missing(blanks[0])
    try:
        got = eval(code, variables)
    except (Exception, SystemExit) as error:
        return _raised(expression, error, code.co_names)
    tensor = tensor_in(got)
    answer = _Answer(got, None if tensor is None else tensor.dtype.value)
    return _mistake(expression, answer, wanted, dtype and as_dtype(dtype).value)


def first_mistake(check: str, variables: dict[str, Any]) -> Mistake | None:
    def expect(
        expression: str, wanted: object, dtype: Any = None, say: tuple[str, str] | None = None
    ) -> None:
        if (mistake := _judged(expression, wanted, dtype, variables)) is None:
            return
        if say and mistake["aspect"] != "missing":
            raise _Unmet({**mistake, "subject": "", "say": say})
        raise _Unmet(mistake)

    program = compile(check, "<check>", "exec")
    # A copy would not do, since the learner's functions assign to the original.
    before = dict(variables)
    try:
        variables["expect"] = expect
        exec(program, variables)
    except _Unmet as unmet:
        mistake: Mistake = unmet.args[0]
        return mistake
    except Exception as error:
        # A check may work out what it wants from variables that the learner has changed.
        name = error.name if isinstance(error, NameError) else None
        return _raised(name or "", error, program.co_names)
    finally:
        variables.update(before)
        for name in variables.keys() - before.keys():
            del variables[name]
    return None


def _revived(value: Any) -> Any:
    if isinstance(value, list):
        return [_revived(item) for item in value]
    return float(value) if value in _NOT_FINITE else value


def mistake_in_json(
    subject: str, got_json: str, wanted_json: str, got_dtype: str | None, wanted_dtype: str | None
) -> Mistake | None:
    got, wanted = _revived(json.loads(got_json)), _revived(json.loads(wanted_json))
    # JavaScript's null arrives as a false value of its own.
    answer = _Answer(... if got is None else got, got_dtype or None)
    return _mistake(subject, answer, wanted, wanted_dtype or None)
