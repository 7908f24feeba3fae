#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>

#include "cuda/segments.cuh"

namespace sampan::nv {

void scan_segments(CudaBackend& gpu, const std::optional<fn::Fold>& fold, View out, View x,
                   Segments segments) {
  const auto keys =
      thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0), segments);
  with_compute_type(x.dtype, [&]<class Host> {
    using T = OnGpu<Host>;
    thrust::inclusive_scan_by_key(on(gpu), keys, keys + x.size(), &element<T>(x.data),
                                  &element<T>(out.data), ::cuda::std::equal_to<uint64_t>(),
                                  AnyFold<T>(fold));
  });
}

void CudaBackend::scan(const fn::Fold& f, View out, View x) {
  expect_here({out, x});
  if (x.size() == 0) return;
  const Segments rows{nullptr, x.shape.back()};
  const DType dtype = kind_of(x.dtype) == Kind::Float ? DType::Float64 : compute_dtype(x.dtype);
  if (x.dtype == dtype && is_dense(x) && is_dense(out))
    return scan_segments(*this, f, out, x, rows);
  const Buffer dense(*this, x, dtype);
  copy(dense, x);
  scan_segments(*this, f, dense, dense, rows);
  copy(out, dense);
}

}  // namespace sampan::nv
