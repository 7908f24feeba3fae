"""Aliases, flags, star imports and `paddle.utils`."""

import builtins
import warnings
from collections import OrderedDict, namedtuple
from types import ModuleType

import paddle
from paddle import nn, utils


def attempt(*sources):
    for source in sources:
        try:
            print(source, "gives", eval(source))
        except Exception as error:
            print(source, "raises", type(error).__name__)


x = paddle.ones([2])
attempt(
    "x.value() is x",
    "paddle.autograd.Function is paddle.autograd.PyLayer",
    "nn.Module is nn.Layer, nn.HuberLoss is nn.SmoothL1Loss",
    "nn.MaxUnpool1d.__name__, nn.MaxUnpool2d.__name__, nn.MaxUnpool3d.__name__",
    "nn.parameter.Parameter is nn.Parameter, nn.spectral_norm is nn.utils.spectral_norm",
    "nn.functional.pdist is paddle.pdist, paddle.is_autocast_enabled()",
)
layers = nn.ModuleList(modules=[nn.ReLU()])
layers.append(module=nn.Tanh())
layers.extend(modules=[nn.Sigmoid()])
layers.insert(0, module=nn.Identity())
layers.set_sublayer("1", module=nn.ReLU6())
named = nn.ModuleDict(modules={"a": layers})
named.update(modules={"b": nn.ReLU()})
print(named)

names = ["FLAGS_eager_delete_tensor_gb", "FLAGS_use_system_allocator", "FLAGS_call_stack_level"]
before = paddle.get_flags(names)
paddle.set_flags(dict(zip(names, [1, 1, 2], strict=True)))
print(before, paddle.get_flags(tuple(names)))
paddle.set_flags(before)
attempt(
    "paddle.get_flags('FLAGS_allocator_strategy')",
    "paddle.framework.get_flags(['FLAGS_check_nan_inf', 'FLAGS_use_stride_kernel'])",
    "paddle.set_flags({'FLAGS_check_nan_inf': 0})",
    "paddle.get_flags('FLAGS_unheard_of')",
    "paddle.get_flags([1])",
    "paddle.get_flags(None)",
    "paddle.set_flags({'FLAGS_unheard_of': 1})",
    "paddle.set_flags(['FLAGS_check_nan_inf'])",
    "paddle.set_flags({'FLAGS_call_stack_level': 1.5})",
    "paddle.set_flags({'FLAGS_use_system_allocator': 'False'})",
    "paddle.set_flags({'FLAGS_allocator_strategy': 1})",
)

for module, wanted in {
    "paddle": "Tensor Model save get_flags float32 pi nn linalg",
    "paddle.nn": "Linear Module BeamSearchDecoder ClipGradByNorm functional loss",
    "paddle.nn.functional": "relu cross_entropy input",
    "paddle.autograd": "jacobian Function backward Tensor Any",
    "paddle.optimizer": "Adam LBFGS Optimizer lr",
    "paddle.io": "DataLoader Dataset dataloader",
    "paddle.linalg": "qr svd",
    "paddle.utils": "try_import run_check flatten",
    "paddle.device.cuda": "device_count synchronize ops",
    "paddle.vision": "image_load models",
    "paddle.vision.transforms": "Compose resize functional",
    "paddle.version": "show sys Any",
}.items():
    scope = {}
    exec(f"from {module} import *", scope)
    print(module, [name for name in wanted.split() if name in scope])
    print("  modules", [name for name, value in scope.items() if isinstance(value, ModuleType)])
    print("  builtins", sorted(scope.keys() & vars(builtins).keys()))

Pair = namedtuple("Pair", "left right")
nest = [OrderedDict(b=1, a=Pair(2, (3, "four"))), [], 5]
attempt(
    "utils.flatten(nest), utils.flatten('text'), utils.flatten(range(2))",
    "[utils.is_sequence(value) for value in ([], {}, 'text', x, {1})]",
    "utils.to_sequence(1), utils.to_sequence((1,))",
    "utils.pack_sequence_as(nest, range(5)) == [{'b': 3, 'a': (0, (1, 2))}, [], 4]",
    "type(utils.pack_sequence_as(nest, range(5))[0])",
    "utils.pack_sequence_as(nest, range(5))[0]['a']",
    "utils.pack_sequence_as(0, [7]), utils.pack_sequence_as([0, 0], {'b': 1, 'a': 2})",
    "utils.pack_sequence_as(nest, [1])",
    "utils.pack_sequence_as(0, 'a')",
    "utils.map_structure(lambda a, b: a * b, {'b': 1, 'a': (2, 3)}, {'a': [4, 5], 'b': 6})",
    "utils.map_structure(print, {'b': 1, 'a': 2})",
    "utils.assert_same_structure(nest, utils.map_structure(str, nest))",
    "utils.assert_same_structure([1, [2]], [[1], 2])",
    "utils.assert_same_structure([1], [1, 2])",
    "utils.assert_same_structure([1], (1,))",
    "utils.assert_same_structure([1], (1,), check_types=False)",
    "utils.assert_same_structure({'a': 1}, {'b': 1})",
    "utils.assert_same_structure([None], [[1, 2]], skip_if=lambda part: part is None)",
    "utils.try_import('os.path').basename('a/b')",
    "utils.try_import('unheard_of')",
    "utils.require_version('2'), utils.require_version('3.3.1', '3.3.1.0')",
    "utils.require_version('3.10')",
    "utils.require_version('2.0', '3.3')",
    "utils.require_version('2.0rc')",
    "utils.require_version('2.0', 4)",
    "utils.deprecated(level=3)(attempt)",
    "utils.deprecated(since=2)(attempt)",
)
try:
    utils.try_import("unheard_of", "Install it.")
except ImportError as error:
    print(error)

for level, since in ((0, "2.0"), (1, ""), (1, "3.3.1"), (1, "3.10"), (2, "4.0")):

    @utils.deprecated("paddle.new", since, "It is slow.", level)
    def old(number):
        """Doubles."""
        return 2 * number

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        attempt("old(4)")
    print(old.__name__, "paddle.new" in old.__doc__, old.__doc__.endswith("Doubles."))
    print([(w.category.__name__, "It is slow." in str(w.message)) for w in caught])
