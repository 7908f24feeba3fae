#pragma once

#include <cstddef>
#include <optional>

#include "backend/distributions.h"
#include "backend/functors.h"
#include "backend/view.h"
#include "backend/windows.h"

namespace sampan {

enum class Factoring : uint8_t;  // backend/factorings.h

/// Standardises each channel of an input [batch, channels, elements], then scales and shifts it.
struct Normalization {
  /// One number for each channel.
  View mean, variance, weight;
  double epsilon;
  /// Whether the mean and the variance are those of the input, which the forward pass then writes.
  bool measures;
};

/// What the steps of an LSTM keep for their gradient.
struct Lstm {
  /// [size, 4 * size], with any strides.
  View weight;
  /// [steps, batch, 4 * size]: the input, forget, candidate and output gates, activated.
  View gates;
  /// [steps + 1, batch, size], with the given states first.
  View hidden, cells;
};

/// Standardises each row of an input [rows, parts, elements]. Part j of row i is then scaled and
/// shifted by element (i * parts + j) of the weight and the bias, which repeat as often as needed.
struct RowNormalization {
  View weight;
  double epsilon;
};

/// softmax(query · key × scale + bias) · value, among views of [batch, heads, steps, size] with any
/// strides. Groups of query heads may share a head of the keys and values.
struct Attention {
  View query, key, value;
  double scale;
  /// These have the shape of the scores, and dense rows. `dropout` multiplies the weights. A query
  /// for whose keys the bias is all -inf gives zeros.
  std::optional<View> bias, dropout;
  /// If it is given, query i sees only the keys up to `first_query` + i.
  std::optional<int64_t> first_query;
  /// A GPU gets each call whole. It draws its own dropout, and its bias hides no query or key
  /// altogether.
  double dropout_p = 0;
  /// Whether `attention_gradient` may follow.
  bool has_gradient = false;
  /// For a GPU: a float32 for each query, which `attention` writes, and its result. The gradient
  /// reads both.
  std::optional<View> statistics, result;
};

/// `scale` times the discrete Fourier transform of a signal that is padded with zeros to `length`.
struct Fourier {
  int64_t length;
  bool is_inverse;
  double scale = 1;
  /// Whether the signal is the first half of a Hermitian one. An element that has a mirror image in
  /// the other half then counts twice, which gives the right real part.
  bool is_half = false;
};

/// The elements of a 4-bit weight that share a scale.
inline constexpr int64_t kQuantizedBlock = 32;

/// The kernels from which every op is composed. Ops check the arguments and allocate the results,
/// so a kernel only computes. Inputs broadcast to the output unless a note says otherwise, and
/// never overlap it in part. A map may write over one of its inputs.
class Backend {
 public:
  virtual ~Backend() = default;

  /// The GPU that this computes on, or `kHost`.
  int device = kHost;

  /// Returns null when there is no room.
  virtual std::byte* allocate(size_t bytes) = 0;
  virtual void release(std::byte* data, size_t bytes) = 0;

  /// Casts `x` into `out`. For a GPU, either may be elsewhere.
  virtual void copy(View out, View x) = 0;
  virtual void map(const fn::Unary& f, View out, View x) = 0;
  /// `x` and `y` have one `compute_dtype`.
  virtual void map(const fn::Binary& f, View out, View x, View y) = 0;
  /// `x`, `y` and `out` have one dtype.
  virtual void select(View out, View condition, View x, View y) = 0;
  /// Folds `x` over the axes on which `out`, a dense tensor of the same rank, has size 1. It
  /// computes in their `folded_dtype`, and `f` is not `LogAddExp`.
  virtual void reduce(const fn::Fold& f, View out, View x) = 0;
  /// Multiplies the matrices in the last two axes. `out` is dense, and all three have one dtype,
  /// which is its own `compute_dtype`.
  virtual void gemm(View out, View a, View b) = 0;

  // These work on dense stacks of equally many matrices, none of them empty, and in place, as
  // LAPACK does.
  /// Factors each matrix of `a`, and fills the `others` that the `Factoring` lists.
  virtual void factor(Factoring how, View a, std::span<const View> others) = 0;
  /// Replaces `b` by the x for which `triangle` x = `b`, in float64 or complex128. It reads only
  /// the upper or the lower half.
  virtual void substitute(View b, View triangle, bool upper) = 0;

  // These work along the last axis. NaN ranks above every number.
  /// The running fold. Floats are folded in float64.
  virtual void scan(const fn::Fold& f, View out, View x) = 0;
  /// The positions in sorted order. Equal elements keep their order.
  virtual void argsort(View out, View x, bool descending) = 0;

  // In these, `index` is int64 and picks along `axis`, from the end if negative. An index out of
  // range goes to `refuse_index`.
  /// out[…, i, …] = x[…, index[…, i, …], …]
  virtual void gather(View out, View x, View index, int64_t axis) = 0;
  /// out[…, index[…, i, …], …] is replaced by updates[…, i, …], or folded with it, in order.
  virtual void scatter(const std::optional<fn::Fold>& f, View out, View index, View updates,
                       int64_t axis) = 0;

  virtual void seed(uint64_t seed) = 0;
  virtual RandomState random_state() = 0;
  virtual void set_random_state(const RandomState& state) = 0;
  /// Fills the dense `out` with the next draws.
  virtual void random(const Distribution& distribution, View out) = 0;

  // The rest are optional. One that returns false has changed no input, and its op then computes
  // the same from the kernels above. So a back end may also decline a single dtype or shape.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

  /// `gemm` of two matrices, neither empty, where `b` has 16-bit floats and the others float32.
  virtual bool compact_gemm(View out, View a, View b) { return false; }
  // In these two, all views are dense and have elements, and `b` has a row for each column of
  // `out`.
  /// The float32 `a` times the `b` and `scales` of `quantize_weight`. A row of `a` may be rounded
  /// to 15 bits of its largest element.
  virtual bool quantized_gemm(View out, View a, View b, View scales) { return false; }
  /// The exact int32 product of two matrices of bytes, each row less its int32 zero.
  virtual bool integer_gemm(View out, View a, View a_zeros, View b, View b_zeros) { return false; }
  /// The first elements of the transform along the last axis, or their real parts. Both views have
  /// elements, of float32, float64 or their complex dtypes, and neither is longer than the
  /// transform.
  virtual bool fourier(const Fourier& f, View out, View x) { return false; }
  /// The position of the first extreme element along the last axis, which in `out` has size 1. NaN
  /// is the extreme in both directions.
  virtual bool arg_extreme(View out, View x, bool largest) { return false; }
  /// Where each of `values` belongs in its lane of `sorted`: before its equals, or after them.
  virtual bool search_sorted(View out, View sorted, View values, bool after) { return false; }
  /// The positions of the true elements of a 1-D mask. `out` has just room for them.
  virtual bool nonzero(View out, View mask) { return false; }
  /// Each lane of `order` gets the row that the LU factoring's dense `swaps` bring to each place.
  virtual bool swap_rows(View order, View swaps) { return false; }

  // In these, all views are dense and have elements. They are all float32 or all float64.
  /// Adds to the part `unknown` the derivative by it, which the two other parts decide. A GPU
  /// writes it there instead, since its libraries take longer to add.
  virtual bool conv(const Convolution& c, Convolution::Part unknown, View x, View weight, View y) {
    return false;
  }
  /// The first largest element under each window, and its int64 position in its channel. NaN wins.
  /// No window lies over padding alone.
  virtual bool max_pool(const Slides& slides, View y, View positions, View x) { return false; }
  /// Adds the sum under each window to `y`, or if `transposed`, each of `y` to its window in `x`.
  virtual bool sum_pool(const Slides& slides, bool transposed, View x, View y) { return false; }
  virtual bool norm(const Normalization& n, View y, View x, View bias) { return false; }
  /// The gradients of the input, the weight and the bias, from the gradient `g` of the output.
  virtual bool norm_gradient(const Normalization& n, View dx, View dweight, View dbias, View g,
                             View x) {
    return false;
  }
  virtual bool row_norm(const RowNormalization& n, View y, View x, View bias) { return false; }
  /// The same three gradients, for a back end that has `row_norm`.
  virtual bool row_norm_gradient(const RowNormalization& n, View dx, View dweight, View dbias,
                                 View g, View x) {
    return false;
  }
  /// Runs the steps. `driven` is the inputs' share of the gates.
  virtual bool lstm(const Lstm& lstm, View driven) { return false; }
  /// `g` is the gradient of each step's output. `dhidden` and `dcell` go from those of the last
  /// states to those of the first.
  virtual bool lstm_gradient(const Lstm& lstm, View ddriven, View dhidden, View dcell, View g) {
    return false;
  }
  /// The Euclidean distance of each row of the matrix `x` from each later one.
  virtual bool pair_distances(View out, View x) { return false; }
  /// The sum of products of each row, of which there are as many as `out` has elements.
  virtual bool dot(View out, View x, View y) { return false; }
  /// The softmax along the last axis, or its logarithm.
  virtual bool softmax(View y, View x, bool logarithm) { return false; }
  /// An optimizer's step, in place on `x` and on as much `state` as it uses. `x` times `l2` is
  /// first added to the gradient `g`.
  virtual bool update(const fn::Update& f, double l2, View x, View g, std::span<const View> state) {
    return false;
  }

  // In these, no view is empty, and the results have dense rows.
  virtual bool attention(const Attention& a, View out) { return false; }
  /// Writes `dquery`, and adds to `dkey` and `dvalue`, which are zeros before a call's first part.
  /// A GPU writes all three. A back end with `attention` must have it.
  virtual bool attention_gradient(const Attention& a, View dquery, View dkey, View dvalue, View g) {
    return false;
  }
#pragma GCC diagnostic pop
};

/// The back end on which new tensors are made. An op's result stays on that of its inputs.
Backend& default_backend();
void set_default_backend(Backend& backend);

/// Gives this thread a default back end of its own, or with null none. Returns the one it had.
Backend* exchange_thread_backend(Backend* backend);

/// Makes this thread's new tensors on `backend`, until the end of the scope.
class OnBackend {
 public:
  explicit OnBackend(Backend& backend) : before_(exchange_thread_backend(&backend)) {}
  ~OnBackend() { exchange_thread_backend(before_); }
  OnBackend(const OnBackend&) = delete;
  OnBackend& operator=(const OnBackend&) = delete;

 private:
  Backend* before_;
};

[[noreturn]] void refuse_index(int64_t index, int64_t size);

/// Kernels exist for four dtypes. The narrower ones are widened a chunk at a time.
constexpr DType compute_dtype(DType dtype) {
  if (kind_of(dtype) == Kind::Complex) return DType::Complex128;
  if (kind_of(dtype) != Kind::Float) return DType::Int64;
  return dtype == DType::Float64 ? DType::Float64 : DType::Float32;
}

/// Floats that are folded into float64 are widened first.
constexpr DType folded_dtype(DType out, DType x) {
  return out == DType::Float64 && kind_of(x) == Kind::Float ? out : x;
}

/// Calls `body.operator()<T>()` with the C++ type in which `dtype` is computed.
template <class Body>
decltype(auto) with_compute_type(DType dtype, Body&& body) {
  switch (compute_dtype(dtype)) {
    case DType::Float32:
      return body.template operator()<float>();
    case DType::Float64:
      return body.template operator()<double>();
    case DType::Int64:
      return body.template operator()<int64_t>();
    default:
      return body.template operator()<std::complex<double>>();
  }
}

/// Calls `body.operator()<T>(f)` with the functor in `fold` and the type that computes `dtype`.
/// Ops refuse the pairs that do not exist before they reach a kernel.
template <class Body>
void with_fold(const fn::Fold& fold, DType dtype, Body&& body) {
  std::visit(
      [&]<class F>(F f) {
        with_compute_type(dtype, [&]<class T> {
          if constexpr (std::invocable<F, T, T>) body.template operator()<T>(f);
        });
      },
      fold);
}

/// Calls `body` with a pointer to the elements of each view. They are all float32 or all float64.
template <class Body, class... Views>
void with_floats(Body body, const View& first, const Views&... rest) {
  if (first.dtype == DType::Float32) {
    body(reinterpret_cast<float*>(first.data), reinterpret_cast<float*>(rest.data)...);
  } else {
    body(reinterpret_cast<double*>(first.data), reinterpret_cast<double*>(rest.data)...);
  }
}

}  // namespace sampan
