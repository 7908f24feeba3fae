"""The parameters of the call that is being typed."""

import inspect
import re
from collections.abc import Mapping
from enum import Enum
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from sampan._generated import ops
from sampan._notebook.inference import ROUTINES, callee_of, value_at_end
from sampan._notebook.lookup import attribute, dotted_end, has_type, nesting_at_end, stored

_DEFINITION = re.compile(r"\b(def|class)\s+\w+\s*\($")


class Call(NamedTuple):
    name: str
    #: None where Python cannot tell, as for some builtins.
    signature: inspect.Signature | None
    doc: str


class _Written(str):
    __repr__ = str.__str__


def _shown(default: Any) -> object:
    """A default value whose `repr` is none of the learner's."""
    if type(default) in (tuple, list):
        return type(default)(map(_shown, default))
    if type(default) in (type(None), bool, int, float, str) or default is inspect.Parameter.empty:
        return default
    is_ours = has_type(default, Enum) and type(default).__module__.startswith("sampan.")
    return _Written(default if is_ours else "...")


def _routine(callee: Any) -> Any:
    if has_type(callee, type) and has_type(stored(callee, "__init__"), FunctionType):
        return MethodType(stored(callee, "__init__"), callee)
    return callee_of(callee)


def _parameters(routine: Any) -> list[inspect.Parameter]:
    parameters = inspect.signature(routine).parameters
    # Sampan's function of two forms stands for the op of its name, which is Paddle's own form.
    is_vague = list(parameters) == ["args", "kwargs"] and "sampan._" in str(routine.__module__)
    if is_vague and (op := getattr(ops, routine.__name__, None)):
        return _parameters(op)[has_type(routine, MethodType) :]
    return list(parameters.values())


def _call_of(name: str, callee: Any) -> Call | None:
    if not has_type(routine := _routine(callee), type, *ROUTINES):
        return None
    docs = (attribute(callee, "__doc__"), routine.__doc__)
    doc = inspect.cleandoc(next((doc for doc in docs if type(doc) is str), ""))
    try:
        parameters = _parameters(routine)
        plain = [p.replace(annotation=p.empty, default=_shown(p.default)) for p in parameters]
        signature = inspect.Signature(plain)
    except (TypeError, ValueError):
        signature = None
    return Call(name, signature, " ".join(doc.split("\n\n")[0].split())[:500])


def call_at(opening: str, before: str, variables: Mapping[str, object]) -> Call | None:
    """`opening` is a line of `before`, up to a bracket."""
    dotted = dotted_end(opening[:-1])
    if not opening.endswith("(") or not dotted or _DEFINITION.search(opening):
        return None
    return _call_of(dotted.rpartition(".")[2], value_at_end(opening[:-1], before, variables))


def signature_help(before: str, variables: Mapping[str, object]) -> dict[str, str] | None:
    # The brackets of a list or a tuple among the arguments leave the call in view.
    openings = reversed(nesting_at_end(before).brackets)
    opening = next((x for x in openings if x.endswith("(") and dotted_end(x[:-1])), "")
    if (call := call_at(opening, before, variables)) is None:
        return None
    return {"signature": f"{call.name}{call.signature or '(...)'}", "doc": call.doc}
