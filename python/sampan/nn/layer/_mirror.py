"""The base of the layers whose settings are exactly the later parameters of a function."""

from typing import Any, ClassVar

from sampan._bridge.calling import SYNONYMS
from sampan._tensor import Tensor
from sampan.nn.layer._function import FunctionLayer


class MirrorLayer(FunctionLayer):
    """`class Fold(MirrorLayer, of=ops.fold)` takes what follows `x` there, and `name`."""

    #: How many parameters of the function are inputs of `forward`.
    _inputs: ClassVar[int] = 1
    #: The settings, where they are not all of the function's or come in another order.
    _settings: ClassVar[tuple[str, ...]] = ()
    #: Those that printing shows. By default that is all but the usual format.
    _shown: ClassVar[tuple[str, ...]] = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        op, layer = self._function.__wrapped__, type(self).__name__
        parameters = op.__code__.co_varnames[self._inputs : op.__code__.co_argcount]
        # The default of a list of sizes is a tuple of one number, which Paddle shows bare.
        usual = [d[0] if isinstance(d, tuple) else d for d in op.__defaults__ or ()]
        defaults = dict(zip(parameters[::-1], usual[::-1], strict=False), name=None)
        names = (*(self._settings or parameters), "name")
        if len(args) > len(names):
            raise TypeError(f"{layer}: takes at most {len(names)} arguments, got {len(args)}")
        given = dict(zip(names, args, strict=False))
        for keyword, value in kwargs.items():
            meant = next((k for k in (keyword, *SYNONYMS.get(keyword, ())) if k in names), None)
            if meant is None or meant in given:
                fault = "an unexpected" if meant is None else "two values for the"
                raise TypeError(f"{layer}: got {fault} argument {keyword!r}")
            given[meant] = value
        given = defaults | given
        if missing := [name for name in names if name not in given]:
            raise TypeError(f"{layer}: needs the argument {missing[0]!r}")
        super().__init__(**{name: given[name] for name in names})

    def forward(self, x: Tensor) -> Any:
        return self._compute(x)

    def extra_repr(self) -> str:
        if self._shown:
            return self._listing(**{name: getattr(self, name) for name in self._shown})
        return self._listing(**{k: v for k, v in self._arguments().items() if v != "NCHW"})
