"""The distributions of correlated vectors, and of their correlations."""

import math
from collections.abc import Callable

from sampan._functions.limits import finfo
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.distribution._base import Distribution, Numbers, Sizes, log_times
from sampan.distribution._gamma import Dirichlet

__all__ = ["LKJCholesky", "MultivariateNormal"]


def solve_lower(lower: Tensor, columns: Tensor) -> Tensor:
    return ops.triangular_solve(lower, columns, upper=False)


def _factor_of_inverse(precision: Tensor) -> Tensor:
    """The Cholesky factor of the inverse, without the loss of digits from forming that."""
    upper = ops.flip(ops.cholesky(ops.flip(precision, [-2, -1])), [-2, -1])
    identity = ops.eye(precision.shape[-1], dtype=precision.dtype)
    return solve_lower(ops.matrix_transpose(upper), identity)


class MultivariateNormal(Distribution):
    """Normal vectors around `loc`, whose covariance is given in exactly one of three forms.

    The attributes of the other two are None. Only the lower triangle of `scale_tril` is read.
    """

    def __init__(
        self,
        loc: Numbers,
        covariance_matrix: Numbers | None = None,
        precision_matrix: Numbers | None = None,
        scale_tril: Numbers | None = None,
    ) -> None:
        forms = (covariance_matrix, precision_matrix, scale_tril)
        given = [i for i, form in enumerate(forms) if form is not None]
        if len(given) != 1:
            raise ValueError(
                "MultivariateNormal: give exactly one of covariance_matrix, precision_matrix and "
                "scale_tril"
            )
        (loc,) = self._adopt(loc)
        loc, matrix = loc if loc.ndim else ops.reshape(loc, [1]), self._cast(forms[given[0]])
        size = loc.shape[-1]
        if matrix.shape[-2:] != [size, size]:
            raise ValueError(
                f"MultivariateNormal: a loc of the shape {[*loc.shape]} needs a matrix whose shape "
                f"ends in {[size, size]}, got {[*matrix.shape]}"
            )
        super().__init__(ops.broadcast_shape(loc.shape[:-1], matrix.shape[:-2]), [size])
        self.loc = ops.expand(loc, [*self.batch_shape, size])
        batched = ops.expand(matrix, [*self.batch_shape, size, size])
        self.covariance_matrix, self.precision_matrix, self.scale_tril = (
            None if form is None else batched for form in forms
        )
        factorings: list[Callable[[Tensor], Tensor]] = [ops.cholesky, _factor_of_inverse, ops.tril]
        self._factor = factorings[given[0]](matrix)

    def _apply_factor(self, op: Callable[[Tensor, Tensor], Tensor], vectors: Tensor) -> Tensor:
        """op(factor, v) for each vector. Those that share a factor are the columns of one call."""
        shared = vectors.ndim - self._factor.ndim + 1
        rows = ops.reshape(vectors, [math.prod(vectors.shape[:shared]), *vectors.shape[shared:]])
        columns = op(self._factor, ops.moveaxis(rows, 0, -1))
        return ops.reshape(ops.moveaxis(columns, -1, 0), vectors.shape)

    def _squared_distance(self, x: Tensor) -> Tensor:
        """The squared Mahalanobis distance from `loc`."""
        return ops.sum(self._apply_factor(solve_lower, x - self.loc) ** 2, -1)

    @property
    def _half_log_det(self) -> Tensor:
        return ops.sum(ops.log(abs(ops.diagonal(self._factor, 0, -2, -1))), -1)

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def variance(self) -> Tensor:
        return ops.expand(ops.sum(self._factor**2, -1), self.loc.shape)

    def rsample(self, shape: Sizes = ()) -> Tensor:
        # Paddle draws in the default dtype.
        noise = self._cast(ops.randn(self._extend_shape(shape)))
        return self.loc + self._apply_factor(ops.matmul, noise)

    def log_prob(self, value: Numbers) -> Tensor:
        constant = self.event_shape[0] * math.log(math.tau)
        return -(self._squared_distance(self._cast(value)) + constant) / 2 - self._half_log_det

    def entropy(self) -> Tensor:
        standard = self.event_shape[0] * (1 + math.log(math.tau)) / 2
        return standard + self._half_log_det + ops.zeros(self.batch_shape, self.dtype)


class LKJCholesky(Distribution):
    """Over the Cholesky factors of `dim` × `dim` correlation matrices.

    The density of a matrix is proportional to its determinant to the power `concentration` - 1.
    """

    def __init__(
        self, dim: int = 2, concentration: Numbers = 1.0, sample_method: str = "onion"
    ) -> None:
        if dim < 2:
            raise ValueError(f"LKJCholesky: dim must be at least 2, got {dim}")
        if not isinstance(dim, int):
            raise TypeError(f"LKJCholesky: dim must be an int, got {dim!r}")
        if sample_method not in ("onion", "cvine"):
            raise ValueError(
                f"LKJCholesky: sample_method must be 'onion' or 'cvine', got {sample_method!r}"
            )
        (self.concentration,) = self._adopt(concentration)
        if not ops.all(self.concentration > 0):
            raise ValueError("LKJCholesky: concentration must be positive")
        self.dim, self.sample_method, self._event_shape = dim, sample_method, (dim, dim)

    def _beta_parameter(self, column: Tensor) -> Tensor:
        concentration = ops.reshape(self.concentration, [*self.batch_shape, 1])
        return concentration + (self.dim - 2 - self._cast(column)) / 2

    def _draw_beta(self, alpha: Tensor, beta: Tensor, shape: Sizes) -> list[Tensor]:
        """Beta draws, and one minus them, which keeps its digits and is never 0."""
        pairs = Dirichlet(ops.stack(ops.broadcast_tensors([alpha, beta]), -1)).sample(shape)
        return ops.unstack(ops.clip(pairs, finfo(self.dtype).tiny), -1)

    def _onion(self, shape: Sizes) -> Tensor:
        """Gives each row a squared length off the diagonal, and a uniform direction."""
        # The first row uses no draw, but Paddle makes one for it.
        last = self._cast(ops.clip(ops.arange(-1, self.dim - 1), 0))
        off, on = self._draw_beta((last + 1) / 2, self._beta_parameter(last), shape)
        noise = ops.tril(ops.randn(self._extend_shape(shape), self.dtype), -1)
        on[..., 0] = 1
        directions = ops.normalize(noise, axis=-1)
        return ops.sqrt(off)[..., None] * directions + ops.diag_embed(ops.sqrt(on))

    def _cvine(self, shape: Sizes) -> Tensor:
        """Draws partial correlations, each of which takes a share of what its row has left."""
        rows, columns = ops.unstack(ops.tril_indices(self.dim, self.dim, -1))
        parameter = self._beta_parameter(columns)
        up, down = self._draw_beta(parameter, parameter, shape)
        left = ops.ones(self._extend_shape(shape), self.dtype)
        partial = ops.tril(left)
        # In Paddle 2, a tensor of one index would drop its axis.
        partial[..., rows.tolist(), columns.tolist()] = up - down
        left[..., rows.tolist(), (columns + 1).tolist()] = 2 * ops.sqrt(up * down)
        return partial * ops.cumprod(left, -1)

    def sample(self, sample_shape: Sizes = ()) -> Tensor:
        return (self._onion if self.sample_method == "onion" else self._cvine)(sample_shape)

    def log_prob(self, value: Numbers) -> Tensor:
        """The log-density of the elements below the diagonal. It reads only the diagonal."""
        factor, n = self._cast(value), self.dim - 1
        if tuple(factor.shape[-2:]) != self.event_shape:
            raise ValueError(
                f"LKJCholesky: the shape must end in {[*self.event_shape]}, got {[*factor.shape]}"
            )
        powers = 2 * self._beta_parameter(ops.arange(n)) - 2
        terms = log_times(powers, ops.diagonal(factor, 0, -2, -1)[..., 1:])
        # The two gamma functions are large and nearly cancel.
        alpha = ops.astype(self.concentration, "float64") + n / 2
        gammas = ops.multigammaln(alpha - 0.5, n) - n * ops.lgamma(alpha)
        return ops.sum(terms, -1) - self._cast(gammas + n / 2 * math.log(math.pi))
