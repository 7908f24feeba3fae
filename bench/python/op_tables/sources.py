"""Ops that make tensors: constants, sequences and random draws."""

from op_row import RANDOM, rows
from operands import constant, floats, integers

SIZE = [1000, 768]
X, CHANCES = floats(*SIZE), floats(*SIZE, low=0, high=1)
RATES, IMAGES = floats(200, 768, low=1, high=20), floats(8, 64, 40, 40)

ROWS = [
    *rows("zeros ones", SIZE),
    *rows("full", SIZE, 2.5),
    *rows("zeros_like ones_like zero_", X),
    *rows("full_like fill_", X, 2.5),
    *rows("new_zeros new_ones", X, SIZE),
    *rows("new_full", X, SIZE, 2.5),
    *rows("set_value:copy_", X, X, sampan=lambda op, x, y: (op(x, y), x)[1]),
    *rows("eye", 900),
    *rows("arange", 768_000),
    *rows("linspace logspace", 0.0, 2.0, 768_000),
    *rows("tril_indices triu_indices", 700, 700),
    *rows("fftfreq rfftfreq", 4096),
    *rows("hann_window hamming_window blackman_window bartlett_window kaiser_window", 4096),
    *rows("rand randn uniform:rand", SIZE, tolerance=RANDOM),
    *rows("normal", 0.0, 1.0, SIZE, tolerance=RANDOM),
    *rows("randint", 0, 100, SIZE, tolerance=RANDOM),
    *rows("randint_like random_", integers(*SIZE), 0, 100, tolerance=RANDOM),
    *rows("randperm", 200_000, tolerance=RANDOM),
    *rows("rand_like randn_like uniform_ normal_ exponential_", X, tolerance=RANDOM),
    *rows("log_normal_ cauchy_ bernoulli_", X, tolerance=RANDOM),
    *rows("geometric_", X, 0.3, tolerance=RANDOM),
    *rows("bernoulli", CHANCES, tolerance=RANDOM),
    *rows("poisson standard_gamma:_standard_gamma", RATES, tolerance=RANDOM),
    *rows("binomial", constant(100_000, value=20), constant(100_000, value=0.3), tolerance=RANDOM),
    *rows("multinomial", floats(8, 50_257, low=0, high=1), 1, tolerance=RANDOM),
    *rows("dropout alpha_dropout", X, p=0.1, training=True, tolerance=RANDOM),
    *rows("dropout", X, p=0.1, gradient=True, tolerance=RANDOM),
    *rows("dropout1d", floats(8, 64, 1600), tolerance=RANDOM),
    *rows("dropout2d feature_alpha_dropout", IMAGES, training=True, tolerance=RANDOM),
    *rows("dropout3d", floats(8, 64, 10, 12, 12), tolerance=RANDOM),
    *rows("rrelu", X, training=True, tolerance=RANDOM),
    *rows("gumbel_softmax", X, tolerance=RANDOM),
    *rows(
        "sequence_mask:arange",
        integers(1000, high=768),
        768,
        torch=lambda op, lengths, n: (op(n) < lengths[:, None]).long(),
    ),
]
