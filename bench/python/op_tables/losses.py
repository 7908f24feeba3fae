"""Losses."""

import numpy as np
from op_row import both_ways, rows
from operands import Operand, constant, floats, integers, signs

SIZE = (1000, 768)
X, CHANCES, SIGNS = floats(*SIZE), floats(*SIZE, low=0.01, high=0.99), signs(*SIZE)
LABELS = integers(1000, high=768)
FIVE_LABELS = Operand((256, 100), lambda x: np.where(np.arange(100) < 5, x.argsort(), -1), "int64")

ROWS = [
    *both_ways("cross_entropy", X, LABELS),
    *rows("cross_entropy", X, LABELS, label_smoothing=0.1),
    *rows("nll_loss multi_margin_loss", X, LABELS),
    *both_ways("mse_loss", X, X),
    *rows("l1_loss smooth_l1_loss", X, X),
    *rows("square_error_cost:mse_loss", X, X, torch=lambda op, x, y: op(x, y, reduction="none")),
    *rows("binary_cross_entropy", CHANCES, CHANCES),
    *rows("binary_cross_entropy_with_logits poisson_nll_loss", X, CHANCES),
    *rows("multi_label_soft_margin_loss:multilabel_soft_margin_loss", X, CHANCES),
    *rows("kl_div", X, CHANCES, reduction="batchmean"),
    *rows("gaussian_nll_loss", X, X, CHANCES),
    *rows("soft_margin_loss hinge_embedding_loss", X, SIGNS),
    *rows("margin_ranking_loss", X, X, SIGNS),
    *rows("cosine_embedding_loss", X, X, signs(1000)),
    *rows("triplet_margin_loss triplet_margin_with_distance_loss", X, X, X),
    *rows(
        "ctc_loss",
        *(floats(100, 16, 40), integers(16, 20, low=1, high=40).to("int32")),
        *(constant(16, value=100, dtype="int64"), constant(16, value=20, dtype="int64")),
        # Paddle's takes the softmax itself.
        torch=lambda op, x, *rest: op(x.log_softmax(2), *rest),
    ),
    *rows(
        "softmax_with_cross_entropy:cross_entropy",
        X,
        integers(1000, 1, high=768),
        torch=lambda op, x, y: op(x, y[:, 0], reduction="none")[:, None],
    ),
    *rows("multi_label_margin_loss:multilabel_margin_loss", floats(256, 100), FIVE_LABELS),
]
