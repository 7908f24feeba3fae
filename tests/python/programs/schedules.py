"""The rates that each schedule gives, also when it is resumed."""

import paddle
from paddle.optimizer import lr

SCHEDULES = [
    lambda: lr.StepDecay(0.5, 3, 0.5),
    lambda: lr.MultiStepDecay(0.5, [2, 7], 0.5),
    lambda: lr.PiecewiseDecay([2, 7], [0.5, 0.2, 0.1]),
    lambda: lr.ExponentialDecay(0.5, 0.9),
    lambda: lr.NaturalExpDecay(0.5, 0.1),
    lambda: lr.InverseTimeDecay(0.5, 0.1),
    lambda: lr.PolynomialDecay(0.5, 4, 0.1, 2.0),
    lambda: lr.PolynomialDecay(0.5, 4, 0.1, cycle=True),
    lambda: lr.LinearLR(0.5, 7, 0.2, 0.8),
    lambda: lr.LambdaDecay(0.5, lambda epoch: 1 / (1 + epoch)),
    lambda: lr.MultiplicativeDecay(0.5, lambda epoch: 1 - 0.05 * epoch),
    lambda: lr.NoamDecay(16, 4),
    lambda: lr.LinearWarmup(0.4, 3, 0.1, 0.5),
    lambda: lr.LinearWarmup(lr.CosineAnnealingDecay(0.5, 6), 3, 0, 0.5),
    lambda: lr.CosineAnnealingDecay(0.5, 4, 0.1),
    lambda: lr.CosineAnnealingWarmRestarts(0.5, 2, 2, 0.1),
    lambda: lr.OneCycleLR(0.5, 12),
    lambda: lr.OneCycleLR(0.5, 12, 10, 0.01, 0.25, "linear", True),
    lambda: lr.CyclicLR(0.1, 0.5, 2, 3),
    lambda: lr.CyclicLR(0.1, 0.5, 2, mode="triangular2"),
    lambda: lr.CyclicLR(0.1, 0.5, 2, mode="exp_range", exp_gamma=0.9),
    lambda: lr.CyclicLR(0.1, 0.5, 2, scale_fn=lambda cycle: 1 / cycle),
]
for make in SCHEDULES:
    schedule, rates = make(), []
    for _ in range(11):
        rates.append(f"{schedule():.8f}")
        schedule.step()
    print(type(schedule).__name__, *rates, sorted(schedule.state_dict()))

plateau = lr.ReduceOnPlateau(1.0, factor=0.5, patience=1, cooldown=1, min_lr=0.2, verbose=True)
for metric in (5, 4, 4, 4, 4, 3, 3, 3, 3, 3, 3, 3, 3, 3):
    plateau.step(paddle.to_tensor([float(metric)]))
print(plateau())


def follower():
    schedule, w = lr.StepDecay(0.5, 2, 0.5, verbose=True), paddle.ones([1])
    w.stop_gradient = False
    return schedule, w, paddle.optimizer.SGD(schedule, [w])


schedule, w, optimizer = follower()
for _ in range(3):
    w.square().backward()
    optimizer.step()
    schedule.step()
    print(optimizer.get_lr(), w.item())
schedule, _, resumed = follower()
resumed.set_state_dict(optimizer.state_dict())
print(resumed.state_dict(), resumed.get_lr())
