"""Writes what real Paddle's layers, schedules and optimizers give, for JavaScript and C++.

npm run record -- layers
"""

import json
from pathlib import Path

import paddle
from paddle import nn
from paddle.optimizer import lr

SEQUENCES = [2, 3, 4]
#: Each layer, and the shapes of its inputs.
LAYERS = {
    "Bilinear": (lambda: nn.Bilinear(2, 3, 2), [2, 2], [2, 3]),
    "Conv1D": (lambda: nn.Conv1D(3, 2, 3, padding=1, padding_mode="reflect"), SEQUENCES),
    "Conv2DTranspose": (lambda: nn.Conv2DTranspose(2, 1, 2, stride=2), [1, 2, 1, 2]),
    "GroupNorm": (lambda: nn.GroupNorm(1, 3, epsilon=0.1), SEQUENCES),
    "InstanceNorm1D": (lambda: nn.InstanceNorm1D(3, epsilon=0.1), SEQUENCES),
    "PReLU": (lambda: nn.PReLU(3, 0.1), SEQUENCES),
    "Softplus": (lambda: nn.Softplus(beta=2), [3]),
    "AdaptiveAvgPool1D": (lambda: nn.AdaptiveAvgPool1D(3), SEQUENCES),
    "AdaptiveMaxPool2D": (lambda: nn.AdaptiveMaxPool2D(2), [1, 1, 3, 5]),
    "SmoothL1Loss": (lambda: nn.SmoothL1Loss("sum", 0.5), [3], [3]),
    "LSTMCell": (lambda: nn.LSTMCell(4, 2), [2, 4]),
    "SimpleRNN": (lambda: nn.SimpleRNN(4, 2, activation="relu", time_major=True), SEQUENCES),
    "GRU": (lambda: nn.GRU(4, 2, num_layers=2, dropout=0.5), SEQUENCES),
    "LSTM": (lambda: nn.LSTM(4, 2, num_layers=2, direction="bidirect"), SEQUENCES),
    "MultiHeadAttention": (
        lambda: nn.MultiHeadAttention(4, 2, kdim=3, vdim=2),
        *(SEQUENCES, [2, 5, 3], [2, 5, 2], [3, 5]),
    ),
    "TransformerEncoder": (
        lambda: nn.TransformerEncoder(
            nn.TransformerEncoderLayer(4, 2, 6, activation="gelu", normalize_before=True), 2
        ),
        *(SEQUENCES, [3, 3]),
    ),
    "Transformer": (lambda: nn.Transformer(4, 2, 1, 2, 6), SEQUENCES, [2, 2, 4], [3, 3], [2, 2]),
}
SCHEDULES = {
    "StepDecay": lambda: lr.StepDecay(0.5, 3, 0.5),
    "PiecewiseDecay": lambda: lr.PiecewiseDecay([2, 5], [0.5, 0.2, 0.1]),
    "LambdaDecay": lambda: lr.LambdaDecay(0.5, lambda epoch: 1 / (1 + epoch)),
    "MultiplicativeDecay": lambda: lr.MultiplicativeDecay(0.5, lambda epoch: 1 - 0.05 * epoch),
    "OneCycleLR": lambda: lr.OneCycleLR(0.5, 12, anneal_strategy="linear"),
    "LinearWarmup": lambda: lr.LinearWarmup(lr.CosineAnnealingDecay(0.5, 6), 3, 0, 0.5),
}
METRICS = [5, 4, 4, 4, 4, 3, 3, 3]


def numbers(value):
    if isinstance(value, paddle.Tensor):
        return [float(f"{x:.8g}") for x in value.flatten().tolist()]
    return [x for item in value for x in numbers(item)]


def layer(make, *shapes):
    paddle.seed(3)
    made = make()
    made.eval()
    result = numbers(made(*map(paddle.randn, shapes)))
    return {"shapes": shapes, "keys": sorted(made.state_dict()), "result": result}


def rates(schedule, steps):
    return [(schedule(), schedule.step(*arguments))[0] for arguments in steps]


def descend(make):
    """Where four steps take two weights, on a valley that is steeper along the second."""
    starts = (nn.initializer.Constant(start) for start in (1.0, -2.0))
    a, b = (paddle.create_parameter([1], "float32", default_initializer=each) for each in starts)
    schedule = lr.ExponentialDecay(0.1, 0.5)
    optimizer = make(a, b, schedule)

    def closure():
        optimizer.clear_grad()
        loss = (a**4 + 3 * (a - b) ** 2).sum()
        loss.backward()
        return loss

    for _ in range(4):
        if isinstance(optimizer, paddle.optimizer.LBFGS):
            optimizer.step(closure)
        else:
            closure(), optimizer.step(), schedule.step()
    return numbers([a, b])


def grouped(a, b, schedule):
    second = {"params": [b], "learning_rate": 0.5, "weight_decay": 0.3, "beta1": 0.5}
    return paddle.optimizer.AdamW(schedule, parameters=[{"params": [a]}, second])


OPTIMIZERS = {
    name: lambda a, b, _, name=name: getattr(paddle.optimizer, name)(0.01, parameters=[a, b])
    for name in ("Adamax", "Lamb", "NAdam", "RAdam", "Rprop", "ASGD")
} | {
    "groups": grouped,
    "LBFGS": lambda a, b, _: paddle.optimizer.LBFGS(
        max_iter=2, max_eval=20, line_search_fn="strong_wolfe", parameters=[a, b]
    ),
}

plateau = lr.ReduceOnPlateau(1.0, factor=0.5, patience=1, cooldown=1)
recorded = {
    "layers": {name: layer(*case) for name, case in LAYERS.items()},
    "schedules": {name: rates(make(), [()] * 8) for name, make in SCHEDULES.items()},
    "plateau": {"metrics": METRICS, "rates": rates(plateau, [(metric,) for metric in METRICS])},
    "optimizers": {name: descend(make) for name, make in OPTIMIZERS.items()},
}
Path(__file__).with_name("recorded.json").write_text(json.dumps(recorded) + "\n")
