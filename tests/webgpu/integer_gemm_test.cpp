#include "expect.h"
#include "tensor/impl.h"

namespace sampan {
namespace {

/// Only ONNX's integer products use this kernel, so no op record reaches it.
TEST(GpuKernels, ProductsOfBytesAreExactInTilesAndAsReductions) {
  seed(1);
  for (const int64_t rows : {1, 67}) {
    const Tensor a = cast(randint(0, 256, {rows, 2000}), DType::UInt8),
                 b = cast(randint(-128, 128, {70, 2000}), DType::Int8),
                 a_zeros = cast(randint(0, 9, {rows}), DType::Int32),
                 b_zeros = cast(randint(-128, -120, {70}), DType::Int32),
                 sums = zeros({rows, 70}, DType::Int32);
    ASSERT_TRUE(backend_of(sums).integer_gemm(view_of(sums), view_of(a), view_of(a_zeros),
                                              view_of(b), view_of(b_zeros)));
    const auto centred = [](const Tensor& x, const Tensor& zeros) {
      return cast(x.cpu(), DType::Int64) - unsqueeze(cast(zeros.cpu(), DType::Int64), 1);
    };
    EXPECT_TRUE(close(cast(sums, DType::Int64),
                      matmul(centred(a, a_zeros), centred(b, b_zeros), false, true)));
  }
}

}  // namespace
}  // namespace sampan
