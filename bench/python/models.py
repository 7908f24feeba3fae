"""Times whole models natively beside PyTorch, in training and in inference at batch 1."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import attention_memory
import numpy as np
from builder import Builder, Forward
from convnets import discriminator, generator, mobilenet_v2, resnet18, unet
from library import Library, numbers
from operands import Operand, floats, integers, values
from ranking import finish, print_ranking, read_options
from sequence_models import VOCABULARY, bert, gpt, gru, vit
from turns import Workload, measure

TURN_SECONDS = 0.1
BAR = 0.9
MEMORY = f"attention {attention_memory.SHAPE} with its gradient, peak memory"

Architecture = Callable[[Builder], Forward]
Step = Callable[[], Any]


def classify(lib: Library, architecture: Architecture, x: Any, rule: str = "Adam") -> Step:
    forward = architecture(new := Builder(lib))
    new.start(training=True)
    count, classes = forward(x).shape
    labels = lib.tensor(values(integers(count, high=classes), 1))
    return lib.stepper(new.layers, lambda: new.functional.cross_entropy(forward(x), labels), rule)


def classify_by_sgd(lib: Library, architecture: Architecture, x: Any) -> Step:
    return classify(lib, architecture, x, "SGD")


def denoise(lib: Library, architecture: Architecture, x: Any) -> Step:
    forward = architecture(new := Builder(lib))
    new.start(training=True)
    noise = lib.tensor(numbers(x.shape, 1))
    return lib.stepper(new.layers, lambda: new.functional.mse_loss(forward(x + noise), noise))


def compete(lib: Library, architecture: Architecture, noise: Any) -> Step:
    """A step of the discriminator, and then one of the generator."""
    generate, judge = architecture(maker := Builder(lib)), discriminator(critic := Builder(lib))
    maker.start(training=True)
    critic.start(training=True)
    batch, loss = noise.shape[0], lib.nn.BCEWithLogitsLoss()
    real = lib.tensor(numbers([batch, 3, 32, 32], 1))
    yes, no = lib.module.ones([batch, 1]), lib.module.zeros([batch, 1])
    fake: Any = None
    train_critic = lib.stepper(
        critic.layers, lambda: loss(judge(real), yes) + loss(judge(fake.detach()), no), "SGD"
    )
    train_maker = lib.stepper(maker.layers, lambda: loss(judge(fake), yes), "SGD")

    def step() -> tuple[float, float]:
        nonlocal fake
        fake = generate(noise)
        losses = train_critic(), train_maker()
        for layer in critic.layers:
            layer.zero_grad() if lib.is_torch else layer.clear_gradients()
        return losses

    return step


@dataclass
class Training:
    name: str
    architecture: Architecture
    x: Operand
    task: Callable[[Library, Architecture, Any], Step]
    tolerance = 2e-3

    def prepare(self, lib: Library) -> tuple[Step, list[Any]]:
        step = self.task(lib, self.architecture, lib.tensor(values(self.x, 0)))
        return step, [np.array([step() for _ in range(3)])]


@dataclass
class Inference:
    name: str
    architecture: Architecture
    x: Operand
    tolerance = 1e-3

    def prepare(self, lib: Library) -> tuple[Step, list[Any]]:
        forward, x = self.architecture(new := Builder(lib)), lib.tensor(values(self.x, 0))
        new.start(training=False)

        def run() -> Any:
            with lib.module.no_grad():
                return forward(x)

        return run, [run().numpy()]


def tokens(batch: int, length: int, padding: int = 0) -> Operand:
    ids = integers(batch, length, low=1, high=VOCABULARY).transform
    is_token = np.arange(length) < length - padding
    return Operand((batch, length), lambda x: ids(x) * is_token, "int64")


def all_rows() -> list[Workload]:
    photo = floats(1, 3, 224, 224)
    models: list[tuple[str, Architecture, Callable[..., Step], Operand, Operand]] = [
        ("GPT", gpt, classify, tokens(4, 256), tokens(1, 256)),
        ("BERT", bert, classify, tokens(8, 128, padding=20), tokens(1, 128, padding=20)),
        ("ViT", vit, classify, floats(4, 3, 224, 224), photo),
        ("ResNet-18", resnet18, classify_by_sgd, floats(8, 3, 128, 128), photo),
        ("MobileNetV2", mobilenet_v2, classify_by_sgd, floats(8, 3, 128, 128), photo),
        ("U-Net", unet, denoise, floats(4, 3, 64, 64), floats(1, 3, 128, 128)),
        ("GAN", generator, compete, floats(32, 100, 1, 1), floats(1, 100, 1, 1)),
        ("GRU", gru, classify, floats(32, 50, 128), floats(1, 50, 128)),
    ]
    rows: list[Workload] = []
    for name, architecture, task, batch, single in models:
        rows.append(Training(f"{name} step {list(batch.shape)}", architecture, batch, task))
        rows.append(Inference(f"{name} inference {list(single.shape)}", architecture, single))
    return rows


def main() -> None:
    options = read_options(__doc__, [*(row.name for row in all_rows()), MEMORY])
    results = list(measure(all_rows, options.chooses, options.rounds, TURN_SECONDS))
    if results:
        print_ranking("model", results, BAR)
    peaks = {}
    if options.chooses(MEMORY) and sys.platform == "linux":
        for module in ("sampan", "torch"):
            command = [sys.executable, attention_memory.__file__, module]
            peaks[module] = int(subprocess.check_output(command))
        print(f"\nFor {MEMORY}: Sampan {peaks['sampan']} MB, PyTorch {peaks['torch']} MB.")
    finish(options, results, attention_megabytes=peaks)


if __name__ == "__main__":
    main()
