# tolerance: 1e-9
import copy

import torch
from torch import optim
from torch.optim import lr_scheduler as s


class Halving(s._LRScheduler):
    def get_lr(self):
        return [rate / 2**self.last_epoch for rate in self.base_lrs]


class Slope:
    def __init__(self):
        self.calls = 0

    def __call__(self, epoch):
        self.calls += 1
        return 1 / self.calls


CASES = [
    lambda o: s.StepLR(o, 3, 0.5),
    lambda o: s.MultiStepLR(o, [0, 12, 4, 4], 0.5),
    lambda o: s.ExponentialLR(o, 1.1),
    lambda o: s.ConstantLR(o, 0.25, 12),
    lambda o: s.LinearLR(o, 0.5, 0, 14),
    lambda o: s.LinearLR(o),
    lambda o: s.PolynomialLR(o, 15, 2.0),
    lambda o: s.CosineAnnealingLR(o, 7, 0.01),
    lambda o: s.CosineAnnealingLR(o, 7.5),
    lambda o: s.CosineAnnealingWarmRestarts(o, 3, 2, 0.01),
    lambda o: s.CosineAnnealingWarmRestarts(o, 6),
    lambda o: s.LambdaLR(o, [Slope(), lambda epoch: 0.9**epoch]),
    lambda o: s.MultiplicativeLR(o, lambda epoch: 1 - epoch / 50),
    lambda o: s.CyclicLR(o, 0.01, [0.1, 0.2], 3, 4),
    lambda o: s.CyclicLR(o, 0.01, 0.1, 2.5, mode="triangular2", cycle_momentum=False),
    lambda o: s.CyclicLR(o, 0.01, 0.1, 3, mode="exp_range", gamma=0.9, max_momentum=[0.9, 0.95]),
    lambda o: s.CyclicLR(o, 0.01, 0.1, 3, scale_fn=lambda cycle: 1 / cycle),
    lambda o: s.OneCycleLR(o, [0.1, 0.5], epochs=4, steps_per_epoch=5),
    lambda o: s.OneCycleLR(o, 0.1, 21, None, None, 0.2, "linear", div_factor=5, three_phase=True),
    lambda o: s.SequentialLR(
        o, [s.LinearLR(o, 0.1), s.CosineAnnealingLR(o, 9), Halving(o)], [5, 14]
    ),
    lambda o: s.ChainedScheduler(
        [s.ConstantLR(o, 0.5, 4), s.ExponentialLR(o, 0.9), s.StepLR(o, 8)]
    ),
    lambda o: s.ReduceLROnPlateau(o, factor=0.5, patience=1, cooldown=2, min_lr=[0.02, 0]),
    lambda o: s.ReduceLROnPlateau(o, "max", 0.5, 2, 0.3, "abs", eps=0.02),
    lambda o: optim.swa_utils.SWALR(o, [0.05, 0.01], 13),
    lambda o: optim.swa_utils.SWALR(o, 0.05, 4, "linear"),
    Halving,
]
METRICS = [5, 4, 4, 4, 4.2, 3, 3, 3.5, 5.2, 3, 3, 6, 2, 2, 2, 2, 2, 2, 2, 2]


def fresh(kind=optim.SGD, lr=0.1):
    a, b = (torch.zeros(1, requires_grad=True) for _ in range(2))
    return kind([{"params": a}, {"params": b, "lr": 0.3}], lr=lr)


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [*map(rounded, value)]
    return f"{value:.11f}" if isinstance(value, float) else value


def settings(optimizer):
    group = optimizer.param_groups[1]
    added = group.keys() - optimizer.defaults.keys() - {"params"} | {"lr", "momentum", "betas"}
    return rounded({key: value for key, value in group.items() if key in added})


for number, make in enumerate(CASES):
    kind = optim.Adam if number % 2 else optim.SGD
    optimizer = fresh(kind)
    scheduler, rates = make(optimizer), []
    for epoch, metric in enumerate(METRICS):
        rates.append(scheduler.get_last_lr()[0])
        optimizer.step()
        scheduler.step(*[metric] * isinstance(scheduler, s.ReduceLROnPlateau))
        if epoch == 9:
            saved = copy.deepcopy((optimizer.state_dict(), scheduler.state_dict()))
            keys, optimizer = list(saved[1]), fresh(kind)
            scheduler = make(optimizer)
            optimizer.load_state_dict(saved[0])
            scheduler.load_state_dict(saved[1])
    print(type(scheduler).__name__, *rounded(rates), settings(optimizer))
    print(" ", *keys)

print(rounded(s.StepLR(fresh(), 2).state_dict()))
print(s.StepLR(fresh(), 2).__module__ == s.__name__, Halving(fresh()).__module__ == s.__name__)

# A jump to an epoch, and a start at one.
for make in CASES[:11]:
    scheduler, rates = make(fresh()), []
    for epoch in 5, 2, 13.5, None:
        scheduler.step(epoch)
        rates += scheduler.get_last_lr()[:1]
    print(*rounded(rates))
for kind, arguments in [
    (s.StepLR, [4]),
    (s.ExponentialLR, [0.5]),
    (s.LinearLR, [0.5, 1, 9]),
    (s.PolynomialLR, [9]),
    (s.CosineAnnealingLR, [9]),
    (s.CosineAnnealingWarmRestarts, [3]),
    (s.MultiplicativeLR, [lambda epoch: 0.5]),
    (s.OneCycleLR, [0.1, 9]),
    (s.CyclicLR, [0.01, 0.1, 3]),
]:
    optimizer = fresh()
    kind(optimizer, *arguments)
    scheduler = kind(optimizer, *arguments, last_epoch=3)
    first = scheduler.get_last_lr()
    scheduler.step()
    print(*rounded(first + scheduler.get_last_lr()))

print("# tolerance: 1e-6")
rate = torch.tensor(0.5)
scheduler = s.StepLR(fresh(lr=rate), 1, 0.5)
scheduler.step()
print(rate, scheduler.get_last_lr())

optimizer = fresh()
for attempt in [
    lambda: s.StepLR([], 1),
    lambda: s.StepLR(fresh(), 1, last_epoch=3),
    lambda: s.LinearLR(fresh(), 0),
    lambda: s.ConstantLR(fresh(), 2),
    lambda: s.LambdaLR(fresh(), [abs]),
    lambda: s.CosineAnnealingWarmRestarts(fresh(), 0),
    lambda: s.CyclicLR(fresh(), 0.1, 1, mode="saw"),
    lambda: s.CyclicLR(fresh(optim.Adagrad), 0.1, 1),
    lambda: s.OneCycleLR(fresh(), 0.1),
    lambda: s.OneCycleLR(fresh(), 0.1, 9, anneal_strategy="step"),
    lambda: s.OneCycleLR(fresh(), 0.1, 9).step(11),
    lambda: s.ReduceLROnPlateau(fresh(), factor=1),
    lambda: s.ReduceLROnPlateau(fresh(), "mean"),
    lambda: s.SequentialLR(optimizer, [s.StepLR(optimizer, 1)], [1]),
    lambda: s.ChainedScheduler([s.StepLR(optimizer, 1), s.StepLR(fresh(), 1)]),
]:
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__)
