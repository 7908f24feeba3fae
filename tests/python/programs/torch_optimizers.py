import copy
import pickle

import torch
from torch import optim

BETAS = {"betas": (0.8, 0.9), "eps": 1e-3, "weight_decay": 0.1}
CASES = [
    (optim.SGD, {}),
    (optim.SGD, {"momentum": 0.8, "nesterov": True, "weight_decay": 0.1}),
    (optim.SGD, {"momentum": 0.8, "dampening": 0.3, "weight_decay": 0.1, "maximize": True}),
    (optim.Adam, {}),
    (optim.Adam, BETAS | {"amsgrad": True, "maximize": True}),
    (optim.Adam, BETAS | {"decoupled_weight_decay": True}),
    (optim.AdamW, {}),
    (optim.AdamW, BETAS | {"amsgrad": True, "maximize": True}),
    (optim.Adamax, {}),
    (optim.Adamax, BETAS | {"maximize": True}),
    (optim.NAdam, {}),
    (optim.NAdam, BETAS | {"momentum_decay": 0.1}),
    (optim.NAdam, BETAS | {"decoupled_weight_decay": True, "maximize": True}),
    (optim.RAdam, {}),
    (optim.RAdam, BETAS),
    (optim.RAdam, BETAS | {"decoupled_weight_decay": True, "maximize": True}),
    (optim.Adagrad, {}),
    (optim.Adagrad, {"lr_decay": 0.1, "initial_accumulator_value": 2, "weight_decay": 0.1}),
    (optim.Adadelta, {}),
    (optim.Adadelta, {"rho": 0.7, "eps": 1e-2, "weight_decay": 0.1, "maximize": True}),
    (optim.RMSprop, {}),
    (optim.RMSprop, {"alpha": 0.8, "eps": 0.1, "momentum": 0.5, "centered": True}),
    (optim.Rprop, {}),
    (optim.Rprop, {"etas": (0.3, 1.5), "step_sizes": (0.01, 0.2), "maximize": True}),
    (optim.ASGD, {}),
    (optim.ASGD, {"lambd": 0.1, "alpha": 0.5, "t0": 5, "weight_decay": 0.1, "maximize": True}),
]


def start():
    return [torch.tensor(x, requires_grad=True) for x in ([0.5, -1.25], [2.0], 0.75)]


def made(kind, options, params):
    return kind([{"params": params[:2]}, {"params": params[2], "lr": 0.02}], lr=0.05, **options)


def train(optimizer, params, steps):
    """The rate changes on the way, and the second parameter often has no gradient."""
    w, late, b = params
    for step in steps:
        optimizer.zero_grad()
        loss = ((w * b - step % 3).sin() * w).sum()
        (loss + (late * late).sum() / 4 if step % 4 > 1 else loss).backward()
        optimizer.step()
        if step == 6:
            optimizer.param_groups[0]["lr"] /= 2


def numbers(tensors):
    return " ".join(f"{x:.11f}" for tensor in tensors for x in tensor.reshape(-1).tolist())


for dtype, tolerance in (torch.float64, 1e-9), (torch.float32, 2e-5):
    print("# tolerance:", tolerance)
    torch.set_default_dtype(dtype)
    for kind, options in CASES:
        params = start()
        first = made(kind, options, params)
        train(first, params, range(10))
        # A new optimizer takes over half way, and gets its settings from the state alone.
        second = made(kind, {}, params)
        second.load_state_dict(copy.deepcopy(first.state_dict()))
        train(second, params, range(10, 20))
        print(kind.__name__, numbers(params))
        if dtype is torch.float64:
            state = second.state_dict()["state"]
            print(" ", list(state), {k: numbers([x]) for k, x in state.get(1, {}).items()})

for kind, options in CASES:
    if not options:
        params = start()
        optimizer = kind(params)
        print(optimizer.state_dict()["param_groups"], len(optimizer.state))
        train(optimizer, params, [0])
        print(
            [(k, x.dtype, x.shape, x.requires_grad) for k, x in optimizer.state[params[0]].items()]
        )

w, late, b = params = start()
optimizer = optim.Adam([("w", w)], lr=torch.tensor(0.1))
optimizer.add_param_group({"params": [("b", b)], "betas": (0.5, 0.6), "label": "bias"})
print(optimizer)
train(optimizer, params, range(3))
print(optimizer.state_dict())
for twin in copy.deepcopy(optimizer), pickle.loads(pickle.dumps(optimizer)):
    own = [twin.param_groups[0]["params"][0], late, twin.param_groups[1]["params"][0]]
    train(twin, own, range(3))
    print(own[0], w)

# A gradient of zero still moves a parameter that has momentum, and so does that of a frozen one.
w, late, b = params = start()
optimizer = optim.SGD(params, 0.1, 0.9)
train(optimizer, params, [0])
optimizer.zero_grad(set_to_none=False)
b.requires_grad_(False)
print(optimizer.step(), w, w.grad, late.grad, b)
print(optimizer.step(lambda: 7))

# The momentum of NAdam still grows after many steps.
w = start()[0]
optimizer = optim.NAdam([w], lr=0.1)
for count in 1, 20000:
    w.grad = w.detach() * count**-0.1
    optimizer.step()
    optimizer.state[w]["step"].fill_(20000)
print(w)


class Signed(optim.Optimizer):
    def __init__(self, params, lr=0.1):
        super().__init__(params, {"lr": lr})

    @torch.no_grad()
    def step(self):
        for group in self.param_groups:
            for p in group["params"]:
                if p.grad is not None:
                    self.state[p]["calls"] = self.state[p].get("calls", 0) + 1
                    p.add_(p.grad.sign(), alpha=-group["lr"])


params = start()
optimizer = Signed(params)
train(optimizer, params, range(4))
optimizer.load_state_dict(optimizer.state_dict())
print(params, optimizer.state_dict())

print("# tolerance: 1e-8")
for options in [
    {"lr": 0.1, "max_iter": 4},
    {"lr": 0.5, "max_iter": 3, "history_size": 2},
    {"max_iter": 1, "line_search_fn": "strong_wolfe"},
    {"max_iter": 5, "line_search_fn": "strong_wolfe"},
    {"lr": 9, "max_iter": 5, "max_eval": 3, "line_search_fn": "strong_wolfe"},
]:
    w = torch.tensor([-1.2, 1.0, 0.3], dtype=torch.float64, requires_grad=True)
    optimizer = optim.LBFGS([w], **options)

    def closure(w=w):
        w.grad = None
        loss = (3 * (w[1:] - w[:-1] ** 2) ** 2 + (1 - w[:-1]) ** 2).sum()
        loss.backward()
        return loss

    for step in range(20):
        loss = optimizer.step(closure)
        if step == 2:
            print(numbers([loss, w]), sorted(optimizer.state[w].keys() - {"al"}))
            saved, optimizer = optimizer.state_dict(), optim.LBFGS([w])
            optimizer.load_state_dict(saved)
    print(numbers([w]), optimizer.state[w]["func_evals"], optimizer.state[w]["n_iter"])
print(optimizer)

w = start()[0]
for attempt in [
    lambda: optim.SGD([]),
    lambda: optim.SGD(w),
    lambda: optim.SGD([1.0]),
    lambda: optim.SGD([w * 2]),
    lambda: optim.SGD([{"params": {w}}]),
    lambda: optim.SGD([{"params": w}, {"params": w}]),
    lambda: optim.SGD([w], lr=-1),
    lambda: optim.SGD([w], nesterov=True),
    lambda: optim.Adam([w], betas=(0.9, 1.0)),
    lambda: optim.Adam([w], eps=-1),
    lambda: optim.Adadelta([w], rho=2),
    lambda: optim.Rprop([w], etas=(1.2, 0.5)),
    lambda: optim.LBFGS([{"params": p} for p in start()]),
    lambda: optim.SGD([w]).load_state_dict(optim.SGD(start()).state_dict()),
]:
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__)
