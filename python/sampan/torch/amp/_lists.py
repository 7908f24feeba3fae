"""PyTorch's lists of the ops that autocast changes, by their names in the core."""

from functools import cache

from sampan._functions.autocast import FLOAT32, LOWER, WIDEST, letters_of

_PRODUCTS = """
    addmm baddbmm bmm conv1d conv2d conv3d conv1d_transpose conv2d_transpose conv3d_transpose einsum
    linear matmul mm prelu rnn rnn_cell scaled_dot_product_attention
    """
_LOSSES = """
    binary_cross_entropy binary_cross_entropy_with_logits cosine_embedding_loss cross_entropy
    hinge_embedding_loss kl_div l1_loss margin_ranking_loss mse_loss multi_label_margin_loss
    multi_margin_loss nll_loss poisson_nll_loss smooth_l1_loss soft_margin_loss triplet_margin_loss
    """
_ON_CPU = {
    LOWER: f"{_PRODUCTS} tensordot",
    FLOAT32: f"""{_LOSSES} ctc_loss cdist grid_sample nanquantile polar prod quantile stft trace
        cholesky cholesky_inverse cholesky_solve cond eig eigh eigvals eigvalsh householder_product
        inv inverse lstsq lu_solve matrix_rank ormqr pinv qr solve svd svdvals triangular_solve
        fft fft2 fftn ifft ifft2 ifftn rfft rfft2 rfftn irfft irfft2 irfftn hfft ihfft
        adaptive_avg_pool3d adaptive_max_pool3d avg_pool3d max_pool3d max_unpool2d max_unpool3d""",
}
_ON_GPUS = {
    LOWER: f"{_PRODUCTS} multi_dot vecdot",
    FLOAT32: f"""{_LOSSES} acos asin cosh erfinv exp expm1 log log10 log1p log2 pow reciprocal rsqrt
        sinh softplus square tan cumprod cumsum logsumexp prod sum log_softmax softmax softmin cdist
        cosine_similarity dist matrix_norm norm normalize pdist renorm vector_norm group_norm
        layer_norm rms_norm interpolate""",
    WIDEST: "bilinear grid_sample tensordot",
}


@cache
def letters(on_gpus: bool) -> str:
    lists = _ON_GPUS if on_gpus else _ON_CPU
    return letters_of({name: letter for letter, names in lists.items() for name in names.split()})
