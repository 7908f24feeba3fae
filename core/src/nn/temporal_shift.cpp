#include "nn/gate.h"

namespace sampan {

/// Mixes the frames of videos, which lie `seg_num` to a video along axis 0. The share `shift_ratio`
/// of the channels comes from the frame before, and as many from the frame after.
/// @op in=nn.functional
Tensor temporal_shift(const Tensor& x, int64_t seg_num, double shift_ratio /* = 0.25 */,
                      const std::string& data_format /* = "NCHW" */) {
  constexpr std::string_view op = "temporal_shift";
  require(data_format == "NCHW" || data_format == "NHWC", op,
          "data_format must be NCHW or NHWC, got ", data_format);
  require(floats(op, x).ndim() == 4 && seg_num > 0 && x.shape(0) % seg_num == 0, op,
          "x must have 4 axes, and seg_num must divide the first, got ", x.shape(), " and ",
          seg_num);
  require(0 < shift_ratio && shift_ratio < 0.5, op, "shift_ratio must be between 0 and 0.5, got ",
          shift_ratio);
  const int64_t axis = data_format == "NCHW" ? 1 : 3;
  // Paddle counts the channels in float32.
  const float share = static_cast<float>(x.shape(axis)) * static_cast<float>(shift_ratio);
  const Tensor channel = along_axis(arange(x.shape(axis)), axis, 4);
  const Tensor frame = along_axis(arange(x.shape(0)) % seg_num, 0, 4);
  const Tensor before = where(frame > 0, roll(x, {1}, 0), 0);
  const Tensor after = where(frame < seg_num - 1, roll(x, {-1}, 0), 0);
  return where(channel < static_cast<int64_t>(share), before,
               where(channel < static_cast<int64_t>(2 * share), after, x));
}

}  // namespace sampan
