"""The C++ types that an op may take and return, and how the other languages spell them."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Spelling:
    #: Its `Type` in core/src/calls/registry.h. A tuple has several, and void none.
    schema: str
    python: str
    typescript: str


PARAMETERS = {
    "Tensor": Spelling("Tensor", "TensorLike", "Tensor"),
    "Operand": Spelling("Operand", "Operand", "Operand"),
    "Tensors": Spelling("Tensors", "Tensors", "Tensor | readonly Tensor[]"),
    "OptionalTensors": Spelling(
        "Tensors", "OptionalTensors", "Tensor | readonly (Tensor | null)[]"
    ),
    "Scalar": Spelling("Scalar", "Operand", "Operand"),
    "double": Spelling("Float", "float | Tensor", "number"),
    "int64_t": Spelling("Int", "int | Tensor", "number | bigint"),
    "bool": Spelling("Bool", "bool", "boolean"),
    "DType": Spelling("DType", "DTypeLike", "DType"),
    "std::string": Spelling("Text", "str", "string"),
    "Ints": Spelling("Ints", "Ints", "Ints"),
    "Shape": Spelling("Ints", "Ints", "Ints"),
    "Axes": Spelling("Ints", "Ints", "Ints"),
    "std::vector<double>": Spelling(
        "Floats", "float | Sequence[float] | Tensor", "number | readonly number[]"
    ),
    "Value": Spelling("Any", "object", "Value"),
    "Values": Spelling("Any", "object", "Value"),
    "Callback": Spelling("Function", "Callable[..., object]", "(...args: never[]) => Value"),
    "Hook": Spelling("Function", "Callable[[Tensor], Tensor | None]", "(grad: Tensor) => unknown"),
}

RESULTS = {
    "void": Spelling("", "None", "void"),
    "Tensor": Spelling("Tensor", "Tensor", "Tensor"),
    "OptionalTensor": Spelling("Tensor", "Tensor | None", "Tensor | null"),
    "Tensors": Spelling("Tensors", "list[Tensor]", "Tensor[]"),
    "OptionalTensors": Spelling("Tensors", "list[Tensor | None]", "(Tensor | null)[]"),
    "Scalar": Spelling("Scalar", "Any", "number | bigint | boolean | Complex"),
    "double": Spelling("Float", "float", "number"),
    "int64_t": Spelling("Int", "int", "number"),
    "bool": Spelling("Bool", "bool", "boolean"),
    "DType": Spelling("DType", "DType", "DType"),
    "std::string": Spelling("Text", "str", "string"),
    "Ints": Spelling("Ints", "list[int]", "number[]"),
    "Shape": Spelling("Ints", "list[int]", "number[]"),
    "Value": Spelling("Any", "Any", "Value"),
    "OneOrMore": Spelling("Tensors", "Any", "Result"),
}


def inside(template: str, cpp: str) -> str | None:
    """The arguments of `cpp`, if it is an instance of `template`."""
    found = re.fullmatch(rf"{template}<(.*)>", cpp)
    return found[1] if found else None


def parameter_type(cpp: str) -> Spelling:
    return PARAMETERS[inside("std::optional", cpp) or cpp]


def result_type(cpp: str) -> Spelling:
    if members := inside("std::tuple", cpp):
        parts = [RESULTS[member.strip()] for member in members.split(",")]
        return Spelling(
            " ".join(part.schema for part in parts),
            f"tuple[{', '.join(part.python for part in parts)}]",
            f"[{', '.join(part.typescript for part in parts)}]",
        )
    return RESULTS[cpp]
