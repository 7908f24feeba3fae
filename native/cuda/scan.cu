// CUB's scans join their parts in an order that depends on timing, so their floats do not repeat.
// Here a thread scans a chunk of rows, the chunks' last rows are scanned in the same way, and each
// chunk then takes on the total before it.
#include "cuda/segments.cuh"

namespace sampan::nv {
namespace {

constexpr int64_t kChunk = 16;

/// Scans the rows `stride` - 1, 2 * `stride` - 1 and so on, of which there are `rows`.
template <class T>
void scan_as(CudaBackend& gpu, AnyFold<T> f, T* x, int64_t rows, int64_t columns, int64_t stride,
             Segments segments) {
  each(gpu, (rows + kChunk - 1) / kChunk * columns, [=] DEVICE(int64_t i) {
    const int64_t first = i / columns * kChunk, end = first + kChunk < rows ? first + kChunk : rows;
    for (int64_t next = first + 1; next < end; ++next) {
      const int64_t row = (next + 1) * stride - 1, at = row * columns + i % columns;
      if (segments(row) == segments(row - stride)) x[at] = f(x[at - stride * columns], x[at]);
    }
  });
  if (rows <= kChunk) return;
  scan_as(gpu, f, x, rows / kChunk, columns, stride * kChunk, segments);
  each(gpu, (rows - kChunk) * columns, [=] DEVICE(int64_t i) {
    const int64_t next = kChunk + i / columns, column = i % columns;
    const int64_t row = (next + 1) * stride - 1, before = next / kChunk * kChunk * stride - 1;
    if (next % kChunk != kChunk - 1 && segments(row) == segments(before))
      x[row * columns + column] = f(x[before * columns + column], x[row * columns + column]);
  });
}

}  // namespace

void scan_segments(CudaBackend& gpu, const fn::Fold& fold, View x, Segments segments) {
  with_compute_type(x.dtype, [&]<class Host> {
    using T = OnGpu<Host>;
    scan_as(gpu, AnyFold<T>(fold), &element<T>(x.data), x.shape[0], x.shape[1], 1, segments);
  });
}

void CudaBackend::scan(const fn::Fold& f, View out, View x) {
  expect_here({out, x});
  if (x.size() == 0) return;
  const DType dtype = kind_of(x.dtype) == Kind::Float ? DType::Float64 : compute_dtype(x.dtype);
  const Buffer dense(*this, x, dtype);
  copy(dense, x);
  scan_segments(*this, f, reshaped(dense, {x.size(), 1}), {nullptr, x.shape.back()});
  copy(out, dense);
}

}  // namespace sampan::nv
