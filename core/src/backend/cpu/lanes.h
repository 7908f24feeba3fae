#pragma once

#include <vector>

#include "backend/cpu/convert.h"
#include "backend/view.h"
#include "sampan/shape.h"

namespace sampan {

/// A dense copy, in the type `T`, of one lane along the last axis of a view.
template <class T>
class Lane : public std::vector<T> {
 public:
  explicit Lane(const View& view)
      : std::vector<T>(as_length(view.shape.back())), dtype_(view.dtype), step_(view.lane_step()) {}

  void load(std::byte* head) {
    convert(Strip::of(this->data()), {head, dtype_, step_}, this->size());
  }
  void store(std::byte* head) {
    convert({head, dtype_, step_}, Strip::of(this->data()), this->size());
  }

 private:
  DType dtype_;
  int64_t step_;
};

}  // namespace sampan
