// A model's file is nearly all weights, so they stay where they were read, and cost their size
// once.
#pragma once

#include <string_view>

#include "sampan/tensor.h"

namespace sampan::model {

/// The bytes of a file, which a reader takes over and changes.
class FileBytes {
 public:
  explicit FileBytes(const Tensor& bytes);

  std::string_view text() const;
  /// A tensor of `elements`, which are a part of `text`. To align them, it may overwrite the `room`
  /// bytes before them.
  Tensor take(std::string_view elements, int64_t room, const Shape& shape, DType dtype) const;

 private:
  Tensor bytes_;
};

}  // namespace sampan::model
