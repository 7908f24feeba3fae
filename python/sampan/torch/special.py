"""Special functions."""

from sampan._functions import formulas
from sampan._generated import ops
from sampan.torch._elementwise import of_floats, of_pair
from sampan.torch._forms import lift_all
from sampan.torch._lifting import FUNCTIONS

_SAME = (
    *("digamma", "erf", "erfc", "erfinv", "exp2", "expm1", "i0", "log1p", "log_softmax", "logit"),
    *("logsumexp", "polygamma", "round", "sinc", "softmax", "xlogy"),
)
#: The name in `torch` of each function that is there too.
_IN_TORCH = {
    **{name: name for name in _SAME},
    "expit": "sigmoid",
    "gammainc": "igamma",
    "gammaincc": "igammac",
    "gammaln": "lgamma",
    "modified_bessel_i0": "i0",
    "multigammaln": "mvlgamma",
    "psi": "digamma",
}
_functions = {name: FUNCTIONS[there] for name, there in _IN_TORCH.items()} | lift_all(
    "special_",
    {
        **{name: of_floats(getattr(ops, name)) for name in ("i0e", "i1", "i1e")},
        **{
            name: of_floats(getattr(formulas, name))
            for name in ("entr", "erfcx", "log_ndtr", "ndtr", "ndtri")
        },
        "modified_bessel_i1": of_floats(ops.i1),
        "xlog1py": of_pair(formulas.xlog1py, inexact=True),
    },
)

globals().update(_functions)
__all__ = sorted(_functions)
