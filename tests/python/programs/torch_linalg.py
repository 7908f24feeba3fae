"""Linear algebra and Fourier transforms."""

import torch
from torch import fft, linalg


def show(*expressions):
    for expression in expressions:
        print(f"{expression}: {eval(expression)}")


def refuse(*statements):
    for statement in statements:
        try:
            exec(statement)
        except (RuntimeError, IndexError, TypeError, ValueError):
            print(f"{statement}: refused")
        else:
            print(f"{statement}: accepted")


torch.set_default_dtype(torch.float64)
A = torch.tensor([[4.0, 1.0, 2.0], [-1.0, 3.0, 0.5], [2.0, 5.0, 7.0]])
S, tall, b = A @ A.T, A[:, :2], torch.tensor([1.0, -2.0, 3.0])
B, flat = torch.stack([b, b * b], 1), torch.ones(2, 2)
show(
    *("linalg.inv(A)", "linalg.det(A)", "linalg.slogdet(-A)", "A.logdet()", "(-A).logdet()"),
    *("linalg.solve(A, b)", "linalg.solve(torch.stack([A, S]), B.T)", "linalg.cholesky(S)"),
    *(
        "linalg.solve(A, B.T, left=False)",
        "linalg.solve_triangular(A, B.T, upper=True, left=False)",
    ),
    *("B.cholesky_solve(linalg.cholesky(S))", "linalg.lu(A)", "linalg.lu_factor(A).pivots"),
    *("linalg.lu_solve(*linalg.lu_factor(A), B.T, left=False)", "linalg.lu_factor_ex(flat).info"),
    *("linalg.inv_ex(torch.stack([flat, S[:2, :2]])).info", "linalg.cholesky_ex(S - 20).info"),
    *("linalg.qr(tall)", "linalg.qr(tall, 'r').Q", "linalg.svd(tall).U.shape", "linalg.svdvals(A)"),
    *("tall.svd().V.abs()", "linalg.eigh(S).eigenvectors.abs()", "linalg.eigvalsh(S)"),
    *("linalg.eigvals(A).abs().sort().values", "linalg.lstsq(tall, b)", "linalg.pinv(tall)"),
    *(
        "linalg.lstsq(tall, B, driver='gelsd')",
        "linalg.pinv(A, atol=4)",
        "linalg.pinv(A, rtol=0.4)",
    ),
    *("linalg.matrix_rank(flat)", "linalg.matrix_rank(A, atol=4)", "linalg.cond(A, 1)"),
    *("linalg.norm(A)", "linalg.norm(A, 1)", "linalg.norm(A, 1, 0)", "linalg.matrix_norm(A, 2)"),
    *("linalg.vector_norm(A, torch.inf)", "linalg.matrix_power(A, -2)", "(A / 9).matrix_exp()"),
    *("linalg.multi_dot([b, A, B])", "linalg.cross(A, b[None])", "linalg.vecdot(A, b)"),
    *("linalg.diagonal(A, offset=1)", "linalg.vander(B, N=2)[1]", "A.ormqr(b / 9, B)"),
    *("linalg.tensorsolve(A[:, None], b)", "linalg.tensorinv(A[None]).shape"),
    *("fft.fft(b)[1:]", "fft.ifft(fft.fft(b, norm='ortho')).real", "fft.rfft(A, 4, 0).abs()"),
    *("fft.irfft(b)", "fft.hfft(b, 5)", "fft.fft2(A).abs()", "fft.irfftn(A, (2, -1))"),
    *("fft.rfftn(A, dim=0).shape", "fft.fftfreq(4, 0.5)", "fft.rfftfreq(5)", "fft.fftshift(A, 1)"),
    "A.ravel().stft(4, 2, window=torch.ones(4), return_complex=True).abs()",
    "S.ravel().stft(4, window=torch.ones(4), return_complex=True).istft(4, window=torch.ones(4))",
)

for function in (
    *(linalg.inv, linalg.det, linalg.svdvals, linalg.pinv, linalg.matrix_exp),
    lambda w: linalg.solve(w, b),
    lambda w: linalg.cholesky(w @ w.T),
    lambda w: linalg.lstsq(w[:, :2], B).solution,
    lambda w: fft.irfft(w),
):
    w = (A / 4).requires_grad_()
    result = function(w)
    result.square().sum().backward()
    print(result.grad_fn.name(), w.grad[0])

for function in (linalg.inv, linalg.cholesky, lambda x: linalg.solve(x, x)):
    try:
        function(flat)
    except linalg.LinAlgError as error:
        print(isinstance(error, RuntimeError))
refuse(
    *(
        "linalg.inv(tall)",
        "linalg.det(A.long())",
        "linalg.solve(A, b.float())",
        "linalg.norm(b, 'fro')",
    ),
    *("linalg.inv_ex(flat, check_errors=True)", "linalg.tensorinv(A)", "linalg.vander(b, N=1)"),
    *("fft.fft(b, norm='none')", "fft.rfft(b * 1j)", "fft.fft2(b)", "A.ravel().stft(4)"),
)
