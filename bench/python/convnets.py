"""Convolutional networks, written once for every library."""

from typing import Any

from builder import Builder, Forward, chain


def conv_norm(
    new: Builder, inputs: int, outputs: int, size: int, stride: int = 1, groups: int = 1
) -> Forward:
    conv = new("Conv2D", inputs, outputs, size, stride, size // 2, groups=groups, bias=False)
    return chain(conv, new("BatchNorm2D", outputs))


def pooled_scores(new: Builder, width: int, classes: int) -> Forward:
    return chain(new("AdaptiveAvgPool2D", 1), new("Flatten"), new("Linear", width, classes))


def resnet18(new: Builder, classes: int = 1000) -> Forward:
    relu = new.functional.relu

    def block(inputs: int, outputs: int) -> Forward:
        stride = outputs // inputs
        first = conv_norm(new, inputs, outputs, 3, stride)
        second = conv_norm(new, outputs, outputs, 3)
        shortcut = conv_norm(new, inputs, outputs, 1, stride) if stride > 1 else chain()
        return lambda x: relu(second(relu(first(x))) + shortcut(x))

    widths = [64, 64, 64, 128, 128, 256, 256, 512, 512]
    stem = chain(conv_norm(new, 3, 64, 7, 2), relu, new("MaxPool2D", 3, 2, 1))
    return chain(stem, *map(block, widths, widths[1:]), pooled_scores(new, 512, classes))


def mobilenet_v2(new: Builder) -> Forward:
    relu6 = new.functional.relu6

    def block(inputs: int, outputs: int, stride: int, expansion: int) -> Forward:
        wide = inputs * expansion
        expand = [conv_norm(new, inputs, wide, 1), relu6] if expansion > 1 else []
        depthwise = conv_norm(new, wide, wide, 3, stride, groups=wide)
        body = chain(*expand, depthwise, relu6, conv_norm(new, wide, outputs, 1))
        return (lambda x: x + body(x)) if inputs == outputs else body

    stages, width = [conv_norm(new, 3, 32, 3, 2), relu6, block(32, 16, 1, 1)], 16
    groups = [(24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)]
    for outputs, repeats, stride in groups:
        stages.append(block(width, outputs, stride, 6))
        stages += [block(outputs, outputs, 1, 6) for _ in range(repeats - 1)]
        width = outputs
    return chain(*stages, conv_norm(new, 320, 1280, 1), relu6, pooled_scores(new, 1280, 1000))


def unet(new: Builder) -> Forward:
    functional = new.functional

    def conv(inputs: int, outputs: int) -> Forward:
        layers = new("Conv2D", inputs, outputs, 3, 1, 1), new("GroupNorm", 8, outputs)
        return chain(*layers, functional.silu)

    def level(inputs: int, width: int, below: int) -> Forward:
        down = chain(conv(inputs, width), conv(width, width))
        if below == 0:
            return down
        inner = level(width, 2 * width, below - 1)
        up = chain(conv(3 * width, width), conv(width, width))

        def forward(x: Any) -> Any:
            skip = down(x)
            coarse = inner(functional.max_pool2d(skip, 2))
            fine = functional.interpolate(coarse, scale_factor=2, mode="bilinear")
            return up(new.lib.module.concat([skip, fine], 1))

        return forward

    return chain(level(3, 32, 2), new("Conv2D", 32, 3, 1))


def generator(new: Builder) -> Forward:
    """A DCGAN's, from [batch, 100, 1, 1] to pictures of 32 × 32."""
    stages = []
    for inputs, outputs, stride, padding in [(100, 256, 1, 0), (256, 128, 2, 1), (128, 64, 2, 1)]:
        conv = new("Conv2DTranspose", inputs, outputs, 4, stride, padding, bias=False)
        stages += [conv, new("BatchNorm2D", outputs), new("ReLU")]
    return chain(*stages, new("Conv2DTranspose", 64, 3, 4, 2, 1), new("Tanh"))


def discriminator(new: Builder) -> Forward:
    stages = [new("Conv2D", 3, 64, 4, 2, 1), new("LeakyReLU", 0.2)]
    for width in (64, 128):
        conv = new("Conv2D", width, 2 * width, 4, 2, 1, bias=False)
        stages += [conv, new("BatchNorm2D", 2 * width), new("LeakyReLU", 0.2)]
    return chain(*stages, new("Conv2D", 256, 1, 4), new("Flatten"))
