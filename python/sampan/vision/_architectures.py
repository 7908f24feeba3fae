"""The sizes of the published networks, which Paddle's models and torchvision's share."""

#: The number of blocks in each stage, by depth.
RESNET_BLOCKS = {
    18: (2, 2, 2, 2),
    34: (3, 4, 6, 3),
    50: (3, 4, 6, 3),
    101: (3, 4, 23, 3),
    152: (3, 8, 36, 3),
}

#: The number of convolutions in each stage, by depth.
_VGG_REPEATS = {11: (1, 1, 2, 2, 2), 13: (2, 2, 2, 2, 2), 16: (2, 2, 3, 3, 3), 19: (2, 2, 4, 4, 4)}

#: The channels that each layer adds, and the number of layers in each block.
DENSENET_SHAPES = {
    121: (32, (6, 12, 24, 16)),
    161: (48, (6, 12, 36, 24)),
    169: (32, (6, 12, 32, 32)),
    201: (32, (6, 12, 48, 32)),
    264: (32, (6, 12, 64, 48)),
}

#: The first convolution's channels and size, and the blocks that a pooling precedes.
SQUEEZENET_STEMS = {"1.0": (96, 7, (1, 4, 8)), "1.1": (64, 3, (1, 3, 5))}
#: The channels that each block gives.
SQUEEZENET_WIDTHS = (128, 128, 256, 256, 384, 384, 512, 512)

#: The expansion, the channels, the number of blocks and the first stride of each stage.
MOBILENET_V2_STAGES = (
    *((1, 16, 1, 1), (6, 24, 2, 2), (6, 32, 3, 2), (6, 64, 4, 2)),
    *((6, 96, 3, 1), (6, 160, 3, 2), (6, 320, 1, 1)),
)

#: A block's inner and output channels, its filter's size and stride, the name of its activation,
#: and whether it has a gate.
MobileNetV3Block = tuple[int, int, int, int, str, bool]

MOBILENET_V3_SMALL: tuple[MobileNetV3Block, ...] = (
    (16, 16, 3, 2, "ReLU", True),
    (72, 24, 3, 2, "ReLU", False),
    (88, 24, 3, 1, "ReLU", False),
    (96, 40, 5, 2, "Hardswish", True),
    (240, 40, 5, 1, "Hardswish", True),
    (240, 40, 5, 1, "Hardswish", True),
    (120, 48, 5, 1, "Hardswish", True),
    (144, 48, 5, 1, "Hardswish", True),
    (288, 96, 5, 2, "Hardswish", True),
    (576, 96, 5, 1, "Hardswish", True),
    (576, 96, 5, 1, "Hardswish", True),
)
MOBILENET_V3_LARGE: tuple[MobileNetV3Block, ...] = (
    (16, 16, 3, 1, "ReLU", False),
    (64, 24, 3, 2, "ReLU", False),
    (72, 24, 3, 1, "ReLU", False),
    (72, 40, 5, 2, "ReLU", True),
    (120, 40, 5, 1, "ReLU", True),
    (120, 40, 5, 1, "ReLU", True),
    (240, 80, 3, 2, "Hardswish", False),
    (200, 80, 3, 1, "Hardswish", False),
    (184, 80, 3, 1, "Hardswish", False),
    (184, 80, 3, 1, "Hardswish", False),
    (480, 112, 3, 1, "Hardswish", True),
    (672, 112, 3, 1, "Hardswish", True),
    (672, 160, 5, 2, "Hardswish", True),
    (960, 160, 5, 1, "Hardswish", True),
    (960, 160, 5, 1, "Hardswish", True),
)


def vgg_plan(depth: int) -> list[int | str]:
    """The channels of each convolution, with "M" for each pooling."""
    plan: list[int | str] = []
    for channels, repeats in zip((64, 128, 256, 512, 512), _VGG_REPEATS[depth], strict=True):
        plan += *[channels] * repeats, "M"
    return plan


def nearest_multiple(channels: float, step: int = 8) -> int:
    """The nearest multiple of `step`, or the next one if that loses over a tenth."""
    nearest = int(channels / step + 0.5) * step
    return nearest + step if nearest < 0.9 * channels else nearest
