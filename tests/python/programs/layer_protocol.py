"""How a layer names, lists, saves, casts and prints its members."""

import copy
import warnings

import paddle
from paddle import nn


def attempt(label, action):
    try:
        action()
        print(label, "works")
    except Exception as error:
        print(label, type(error).__name__)


def keys(named):
    return [name for name, _ in named]


class MyHTTPNet2D(nn.Layer):
    def __init__(self):
        super().__init__()
        self.first = nn.Linear(2, 3, name="mine")
        self.scale = self.create_parameter([3], paddle.ParamAttr(learning_rate=0.5))
        self.shift = self.create_parameter([3], is_bias=True)
        self.body = nn.Sequential(nn.ReLU(), nn.Linear(3, 1, bias_attr=False))
        self.again = self.first
        self.register_buffer("steps", paddle.zeros([1]))
        self.register_buffer("scratch", paddle.ones([2]), persistent=False)
        self.plain = paddle.ones([1])
        self.number = 3

    def forward(self, x, factor=1):
        return self.body(self.first(x) * self.scale + self.shift) * factor

    def extra_repr(self):
        return "one\ntwo"


paddle.seed(1)
net = MyHTTPNet2D()
print(net)
print([layer.full_name() for layer in net.sublayers(include_self=True)])
print([(path, p.name) for path, p in net.named_parameters("net")])
print(keys(net.named_parameters(remove_duplicate=False)), len(net.parameters(recurse=False)))
print(keys(net.named_sublayers()), keys(net.named_children()), keys(net.named_buffers()))
print(list(net.state_dict()), list(net.state_dict(include_sublayers=False)))
print(type(net.state_dict()).__name__, net.state_dict()["scale"] is net.scale)
print(net.scale.optimize_attr, net.scale.regularizer, net.scale.need_clip, net.scale.persistable)
print(net.shift)
print(net.get_sublayer("body.1").bias, net.get_parameter("first.bias").name)
net.apply(lambda layer: print(type(layer).__name__, end=" "))
print(net.eval() is net, net.body[0].training, net.train().body[0].training)

frozen = nn.Linear(1, 1, paddle.ParamAttr("w", trainable=False, need_clip=False), "b")
print([(p.name, p.trainable, p.stop_gradient, p.need_clip) for p in frozen.parameters()])
print([paddle.create_parameter([1], "float32", is_bias=bias).name for bias in (False, True)])
print(paddle.static.create_parameter([1], "float32", name="named").name)
with paddle.utils.unique_name.guard("inner/"):
    print(nn.Linear(1, 1).weight.name, paddle.utils.unique_name.generate("key"))
print(nn.Linear(1, 1).weight.name)

attempt("name twice", lambda: nn.Linear(1, 1, "w"))
attempt("negative size", lambda: nn.Linear(-1, 1))
attempt("bad attr", lambda: nn.Linear(1, 1, 3))
attempt("no initializer", lambda: nn.Linear(1, 1, paddle.ParamAttr(initializer=0.5)))
attempt("tensor for parameter", lambda: setattr(net, "scale", paddle.ones([3])))
attempt("number for layer", lambda: setattr(net, "body", 1))
attempt("number for buffer", lambda: setattr(net, "steps", 1))
attempt("dotted", lambda: net.add_parameter("a.b", net.scale))
attempt("taken", lambda: net.register_buffer("number", paddle.ones([1])))
attempt("no parameter", lambda: net.add_parameter("p", paddle.ones([1])))
attempt("no layer", lambda: net.add_sublayer("p", 1))
attempt("unknown", lambda: net.nothing)
attempt("before init", lambda: setattr(nn.Layer.__new__(nn.Layer), "a", net))
attempt("no forward", lambda: nn.Layer()(1))

x = paddle.to_tensor([[1.0, -2.0], [0.5, 3.0]])
handles = [
    net.register_forward_pre_hook(lambda layer, inputs: inputs[0] * 2),
    net.register_forward_post_hook(lambda layer, inputs, output: output + inputs[0].sum()),
    net.register_forward_post_hook(lambda layer, inputs, output: output * 3, prepend=True),
    net.register_forward_pre_hook(lambda layer, a, k: (a, {"factor": -1}), with_kwargs=True),
]
for handle in handles:
    print(net(x).tolist())
    handle.remove()
print(net(x).tolist())

twin = copy.deepcopy(net)
print(twin.scale.name, twin.full_name(), twin.again is twin.first)
twin.scale.set_value(paddle.ones([3]))
print(net.scale.tolist(), twin.scale.optimize_attr, list(twin.state_dict()))

state = dict(twin.state_dict(), extra=x, shift=paddle.ones([4]))
del state["steps"]
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    print(net.set_state_dict(state), len(caught), net.scale.tolist(), net.shift.tolist())
    attempt("strict", lambda: net.load_state_dict(state))
print(net.load_state_dict(twin.state_dict()))
print(frozen.load_dict({"w": x[:1, :1], "b": x[1, 1:]}, False), frozen.bias.tolist())
attempt("dtype", lambda: frozen.set_dict({"weight": x[:1, :1].astype("float64"), "bias": x[0, 1:]}))

net(x).sum().backward()
weight = net.first.weight
net.to(dtype="float64")
print(weight is net.first.weight, weight.dtype, weight.grad.dtype, net.steps.dtype, net.first)
print(weight.stop_gradient, net.float().scale.dtype, net.astype("float64").first)
net.clear_gradients()
print(weight.grad.tolist())

net.steps = paddle.ones([2])
net.shift = None
net.number = nn.Tanh()
del net.again, net.scratch
print(list(net.state_dict()), keys(net.named_buffers()), keys(net.named_children()), net.shift)
