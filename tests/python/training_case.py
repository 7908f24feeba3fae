"""What the tests of optimizers share."""

import sampan as paddle

RULES = ["SGD", "Momentum", "Adagrad", "Adadelta", "RMSProp", "Adam", "AdamW"]
RULES += ["Adamax", "Lamb", "NAdam", "RAdam", "Rprop", "ASGD"]


def descend(trainer, w):
    w.square().sum().backward()
    trainer.step()
    trainer.clear_grad()


def variable(name="w", dtype="float32"):
    w = paddle.to_tensor([3.0, -1.0], dtype, stop_gradient=False)
    w.name = name
    return w


def pull_apart(pair, trainer):
    (pair[0] * 3 - pair[1] * 5).sum().backward()
    trainer.step()
    trainer.clear_grad()


def namesakes(dtype, steps):
    """Two parameters of one name, and their optimizer. checkpoints/sampan keeps its state."""
    pair = [variable(dtype=dtype), variable(dtype=dtype)]
    trainer = paddle.optimizer.Momentum(2**-10, 0.5, pair)
    for _ in range(steps):
        pull_apart(pair, trainer)
    return pair, trainer
