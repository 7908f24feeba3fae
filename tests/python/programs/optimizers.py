"""Each optimizer's steps, and the state that it saves."""

# tolerance: 1e-6

import paddle
from paddle import nn
from paddle import optimizer as opt
from paddle.regularizer import L1Decay, L2Decay


def show(label, net):
    print(label, *(f"{x:.8f}" for p in net.parameters() for x in p.flatten().tolist()))


def train(label, make, steps=8, attr=None, after_backward=lambda net: None):
    paddle.seed(3)
    with paddle.utils.unique_name.guard():
        net = nn.Linear(2, 2, weight_attr=attr)
        optimizer = make(net)
        for _ in range(steps):
            (net(paddle.randn([4, 2])) - 1).square().mean().backward()
            after_backward(net)
            optimizer.step()
            optimizer.clear_grad()
    show(label, net)
    return optimizer


def by(rule, rate=0.125, **settings):
    return lambda net: getattr(opt, rule)(
        learning_rate=rate, parameters=net.parameters(), **settings
    )


RULES = [
    ("SGD", {}),
    ("Momentum", {}),
    ("Momentum", {"momentum": 0.5, "use_nesterov": True}),
    ("Adagrad", {"initial_accumulator_value": 0.5}),
    ("Adadelta", {"rho": 0.5, "epsilon": 0.01}),
    ("RMSProp", {}),
    ("RMSProp", {"centered": True, "momentum": 0.5, "rho": 0.75}),
    ("Adam", {}),
    ("Adam", {"amsgrad": True, "beta1": 0.5, "beta2": 0.75, "epsilon": 0.01}),
    ("AdamW", {}),
    ("AdamW", {"weight_decay": 0.5, "apply_decay_param_fun": lambda name: ".w_" in name}),
    ("Adamax", {}),
    ("Lamb", {}),
    ("Lamb", {"exclude_from_weight_decay_fn": lambda p: p.ndim == 1}),
    ("NAdam", {}),
    ("RAdam", {"beta2": 0.75}),
    ("Rprop", {}),
    ("ASGD", {"batch_num": 3}),
]
paddle.set_default_dtype("float64")
for rule, settings in RULES:
    state = train(rule, by(rule, **settings)).state_dict()
    print(" ", [(key, list(x.shape)) for key, x in state.items() if ".w_" in key])

for rule in ("SGD", "Momentum", "Adagrad", "Adadelta", "RMSProp", "Adam"):
    for decay in (0.25, L1Decay(0.25), L2Decay(0.5)):
        train(f"{rule} decays", by(rule, weight_decay=decay))
own = paddle.ParamAttr(learning_rate=0.5, regularizer=L1Decay(0.125), need_clip=False)
for clip in (nn.ClipGradByNorm(0.5), nn.ClipGradByValue(0.25), nn.ClipGradByGlobalNorm(0.5)):
    # Paddle clips by norm only in float32.
    paddle.set_default_dtype("float32" if isinstance(clip, nn.ClipGradByNorm) else "float64")
    train(clip, by("SGD", grad_clip=clip, weight_decay=0.25))
    train("with ParamAttr", by("Momentum", grad_clip=clip, weight_decay=0.25), attr=own)
train("frozen", by("Adam"), attr=paddle.ParamAttr(trainable=False))
train(
    "clip_grad_norm_", by("SGD"), 8, None, lambda n: nn.utils.clip_grad_norm_(n.parameters(), 0.5)
)
train(
    "clip_grad_value_",
    by("SGD"),
    8,
    None,
    lambda n: nn.utils.clip_grad_value_(n.parameters(), 0.25),
)


def grouped(rule):
    def make(net):
        groups = [
            {"params": [net.weight]},
            {"params": [net.bias], "learning_rate": 0.5, "weight_decay": 0.5},
        ]
        return getattr(opt, rule)(learning_rate=0.125, parameters=groups, weight_decay=0.25)

    return make


for rule in ("SGD", "Momentum", "Adam", "AdamW"):
    train(f"{rule} in groups", grouped(rule))

paddle.seed(4)
net, x = nn.Linear(2, 1), paddle.randn([6, 2])


def loss():
    net.clear_gradients()
    value = (net(x).tanh() - x[:, :1].sin()).square().mean()
    value.backward()
    return value


opt.SGD(0.5, net.parameters()).minimize(loss())
show("minimize", net)
loss()
with paddle.no_grad():
    for p in net.parameters():
        p.subtract_(0.5 * p.grad)
show("by hand", net)
for search in (None, "strong_wolfe"):
    opt.LBFGS(0.5, 3, line_search_fn=search, parameters=net.parameters()).step(loss)
    show("LBFGS", net)
