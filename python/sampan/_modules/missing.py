"""What Sampan says when a program asks for a part of Paddle or PyTorch that it lacks."""

import sys
from collections.abc import Iterable

POINTER = "docs/compatibility.md lists what Sampan has and what it lacks."
PADDLE_2_HINT = (
    "In Paddle 3 a scalar has the shape [], and in Paddle 2 it had the shape [1]. Use .item(), or "
    "run this as Paddle 2 code with `--paddle 2` or `paddle.set_dialect(2)`."
)


def as_users_spell(module: str) -> str:
    return module.replace("sampan.torch", "torch", 1).replace("sampan", "paddle", 1)


def missing_attribute(owner: str, name: str, known: Iterable[str]) -> AttributeError:
    message = f"Sampan has no {owner}.{name}."
    # Python and NumPy probe for private names all the time, and nobody reads those errors.
    if not name.startswith("_"):
        from difflib import get_close_matches

        for match in get_close_matches(name, [k for k in known if k[0] != "_"], 1, 0.75):
            message += f" Did you mean {match}?"
    # Given the name but no object, Python adds no guess of its own.
    return AttributeError(f"{message} {POINTER}", name=name)


def out_of_scope(name: str, subject: str, instead: str) -> NotImplementedError:
    return NotImplementedError(f"{name}: {subject} is out of Sampan's scope. {instead}")


def no_static_graphs(name: str) -> NotImplementedError:
    instead = "Ops run at once: build a paddle.nn.Layer, and call it on tensors."
    return out_of_scope(name, "building static graphs", instead)


def no_export(name: str) -> NotImplementedError:
    instead = "Export a layer with paddle.jit.save, and read an export with paddle.jit.load."
    return out_of_scope(name, "this use of an exported model", instead)


class MissingModules:
    """The last finder that an import asks."""

    @staticmethod
    def find_spec(fullname: str, *_: object) -> None:
        if fullname.startswith(("sampan.fluid.", "sampan.static.")):
            raise no_static_graphs(as_users_spell(fullname))
        # Under a runner, the importer of aliases needs a plain no, and the traceback explains.
        if fullname.startswith("sampan.") and "sampan._environment.aliases" not in sys.modules:
            raise ModuleNotFoundError(f"Sampan has no {as_users_spell(fullname)}. {POINTER}")
