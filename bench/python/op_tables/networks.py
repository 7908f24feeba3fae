"""Convolutions, norms, pooling, resizing and attention."""

from typing import Any

import numpy as np
from op_row import RANDOM, both_ways, rows
from operands import Operand, booleans, constant, distinct, floats, integers

TOKENS, WIDTH, CHANNELS = floats(8, 128, 768), floats(768), floats(64)
SIGNALS, IMAGES, VOLUMES = floats(8, 64, 1600), floats(8, 64, 40, 40), floats(2, 16, 16, 32, 32)
IMAGE, HEADS = floats(1, 64, 56, 56), floats(2, 384, 8, 64)
STATISTICS = (constant(64, value=0), constant(64, value=1))


def heads_first(op: Any, q: Any, k: Any, v: Any, *mask: Any, **options: Any) -> Any:
    q, k, v = q.transpose(1, 2), k.transpose(1, 2), v.transpose(1, 2)
    return op(q, k, v, *mask, **options).transpose(1, 2)


def corners(pooled: Operand) -> Operand:
    """The indices of the first element of each window, for pooling by 2."""
    sizes = pooled.shape[2:]
    first = np.ravel_multi_index(tuple(2 * np.indices(sizes)), [2 * size for size in sizes])
    return Operand(pooled.shape, lambda x: np.broadcast_to(first, x.shape), "int64")


ROWS = [
    *both_ways("linear", TOKENS, floats(768, 768), WIDTH, torch=lambda op, x, w, b: op(x, w.T, b)),
    *rows("bilinear", floats(128, 64), floats(128, 64), floats(32, 64, 64)),
    *both_ways("embedding", integers(8, 128, high=8000), floats(8000, 768)),
    *rows("conv1d conv1d_transpose:conv_transpose1d", SIGNALS, floats(64, 64, 3), padding=1),
    *both_ways("conv2d", IMAGES, floats(64, 64, 3, 3), padding=1),
    *both_ways("conv2d", IMAGES, floats(64, 1, 3, 3), padding=1, groups=64),
    *both_ways("conv2d", IMAGES, floats(128, 64, 1, 1)),
    *rows("conv2d", IMAGE, floats(64, 64, 3, 3), padding=1),
    *rows("conv2d", IMAGE, floats(64, 1, 3, 3), padding=1, stride=2, groups=64),
    *rows("conv2d", floats(1, 512, 7, 7), floats(512, 512, 3, 3), padding=1),
    *rows("conv2d", floats(1, 3, 224, 224), floats(64, 3, 7, 7), padding=3, stride=2),
    *rows("conv2d_transpose:conv_transpose2d", IMAGE, floats(64, 32, 4, 4), stride=2, padding=1),
    *rows("conv3d conv3d_transpose:conv_transpose3d", VOLUMES, floats(16, 16, 3, 3, 3), padding=1),
    *both_ways("layer_norm", TOKENS, [768], WIDTH, WIDTH),
    *both_ways("rms_norm", TOKENS, [768], WIDTH, 1e-5),
    *rows("batch_norm", IMAGES, *STATISTICS, CHANNELS, CHANNELS),
    *both_ways("batch_norm", IMAGES, *STATISTICS, CHANNELS, CHANNELS, training=True),
    *both_ways("instance_norm", IMAGES, None, None, CHANNELS, CHANNELS),
    *both_ways(
        "group_norm",
        *(IMAGES, 8, 1e-5, CHANNELS, CHANNELS),
        torch=lambda op, x, groups, epsilon, w, b: op(x, groups, w, b, epsilon),
    ),
    *rows("local_response_norm", IMAGES, 5),
    *rows("max_pool1d avg_pool1d", SIGNALS, 2),
    *both_ways("max_pool2d avg_pool2d", IMAGES, kernel_size=2),
    *both_ways("max_pool2d", distinct(8, 64, 40, 40), kernel_size=3, stride=2, padding=1),
    *rows("max_pool3d avg_pool3d", VOLUMES, 2),
    *rows("lp_pool1d", SIGNALS, 2.0, 2),
    *rows("lp_pool2d", IMAGES, 2.0, 2),
    *rows("adaptive_avg_pool1d adaptive_max_pool1d", SIGNALS, 100),
    *rows("adaptive_avg_pool2d adaptive_max_pool2d", IMAGES, output_size=7),
    *both_ways("adaptive_avg_pool2d", floats(32, 512, 7, 7), output_size=1),
    *rows("adaptive_avg_pool3d adaptive_max_pool3d", VOLUMES, 4),
    *both_ways("interpolate", IMAGE, scale_factor=2, mode="nearest"),
    *both_ways("interpolate", IMAGE, scale_factor=2, mode="bilinear"),
    *rows("interpolate", floats(1, 3, 480, 640), size=[224, 224], mode="bicubic", tolerance=1e-3),
    *rows("grid_sample", IMAGES, floats(8, 40, 40, 2, low=-1, high=1), align_corners=True),
    *rows("affine_grid", floats(8, 2, 3), [8, 3, 128, 128], align_corners=True),
    *rows("unfold_patches:unfold", IMAGE, 3),
    *rows("fold", floats(1, 576, 54 * 54), [56, 56], 3),
    *both_ways("scaled_dot_product_attention", HEADS, HEADS, HEADS, torch=heads_first),
    *both_ways(
        "scaled_dot_product_attention",
        *[HEADS] * 3,
        is_causal=True,
        torch=lambda *arguments: heads_first(*arguments, is_causal=True),
    ),
    *rows(
        "scaled_dot_product_attention", *[HEADS] * 3, booleans(2, 1, 384, 384), torch=heads_first
    ),
    *rows(
        "scaled_dot_product_attention",
        *(floats(1, 1, 12, 64), floats(1, 512, 12, 64), floats(1, 512, 12, 64)),
        torch=heads_first,
    ),
    *rows("max_unpool1d", SIGNALS, corners(SIGNALS), 2),
    *rows("max_unpool2d", IMAGES, corners(IMAGES), 2),
    *rows("max_unpool3d", floats(2, 16, 8, 16, 16), corners(floats(2, 16, 8, 16, 16)), 2),
    *rows("fractional_max_pool2d", IMAGES, kernel_size=2, output_size=28, tolerance=RANDOM),
    *rows("fractional_max_pool3d", VOLUMES, kernel_size=2, output_size=12, tolerance=RANDOM),
]
