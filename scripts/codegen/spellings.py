"""The C++ types that an op may take and return, and how the other languages spell them."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Spelling:
    python: str
    typescript: str


PARAMETERS = {
    "Tensor": Spelling("TensorLike", "Tensor"),
    "Operand": Spelling("Operand", "Operand"),
    "Tensors": Spelling("Tensors", "Tensor | readonly Tensor[]"),
    "OptionalTensors": Spelling("OptionalTensors", "Tensor | readonly (Tensor | null)[]"),
    "Scalar": Spelling("Operand", "Operand"),
    "double": Spelling("float | Tensor", "number"),
    "int64_t": Spelling("int | Tensor", "number | bigint"),
    "bool": Spelling("bool", "boolean"),
    "DType": Spelling("DTypeLike", "DType"),
    "std::string": Spelling("str", "string"),
    "Ints": Spelling("Ints", "Ints"),
    "Shape": Spelling("Ints", "Ints"),
    "Axes": Spelling("Ints", "Ints"),
    "std::vector<double>": Spelling(
        "float | Sequence[float] | Tensor", "number | readonly number[]"
    ),
    "Value": Spelling("object", "Value"),
    "Values": Spelling("object", "Value"),
    "Callback": Spelling("Callable[..., object]", "(...args: never[]) => Value"),
    "Hook": Spelling("Callable[[Tensor], Tensor | None]", "(grad: Tensor) => unknown"),
}

RESULTS = {
    "void": Spelling("None", "void"),
    "Tensor": Spelling("Tensor", "Tensor"),
    "OptionalTensor": Spelling("Tensor | None", "Tensor | null"),
    "Tensors": Spelling("list[Tensor]", "Tensor[]"),
    "OptionalTensors": Spelling("list[Tensor | None]", "(Tensor | null)[]"),
    "Scalar": Spelling("Any", "number | bigint | boolean | Complex"),
    "double": Spelling("float", "number"),
    "int64_t": Spelling("int", "number"),
    "bool": Spelling("bool", "boolean"),
    "DType": Spelling("DType", "DType"),
    "std::string": Spelling("str", "string"),
    "Ints": Spelling("list[int]", "number[]"),
    "Shape": Spelling("list[int]", "number[]"),
    "Value": Spelling("Any", "Value"),
    "OneOrMore": Spelling("Any", "Result"),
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
            f"tuple[{', '.join(part.python for part in parts)}]",
            f"[{', '.join(part.typescript for part in parts)}]",
        )
    return RESULTS[cpp]
