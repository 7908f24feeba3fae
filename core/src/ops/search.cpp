// Finding values in a sorted sequence.
#include <bit>

#include "backend/backend.h"
#include "ops/lanes.h"

namespace sampan {
namespace {

/// A binary search for all of `values` at once, which settles one bit of each place in turn.
Tensor bisect(const Tensor& sorted, const Tensor& values, bool after) {
  const auto is_before = [](const Tensor& a, const Tensor& b) {
    return (a < b) | (isnan(b) & !isnan(a));
  };
  const Tensor keys = astype(sorted, values.dtype());
  const int64_t length = keys.shape(-1);
  Tensor places = zeros(values.shape(), DType::Int64);
  for (auto step = static_cast<int64_t>(std::bit_floor<uint64_t>(length)); step > 0; step /= 2) {
    const Tensor next = places + step, key = pick_in_lanes(keys, minimum(next, length) - 1);
    const Tensor passes = after ? !is_before(values, key) : is_before(key, values);
    places = where((next <= length) & passes, next, places);
  }
  return places;
}

Tensor places_in(std::string_view op, const Tensor& sequence, const Tensor& values, bool out_int32,
                 bool right) {
  check_ordered(op, sequence);
  check_ordered(op, values);
  const bool shared = sequence.ndim() == 1;
  const auto batch = [](const Tensor& x) { return Shape(x.shape().begin(), x.shape().end() - 1); };
  require<RuntimeError>(
      shared || (sequence.ndim() > 1 && values.ndim() > 1 && batch(sequence) == batch(values)), op,
      "the sequence must be 1-D or agree with the values on all but the last axis, got ",
      sequence.shape(), " and ", values.shape());
  const Tensor sought = shared ? flatten(detach(values)) : values;
  // The kernel compares in the sequence's kind of number, which must hold the values too.
  const bool agree = compute_dtype(values.dtype()) == compute_dtype(sequence.dtype());
  const Tensor keys = agree ? sequence : astype(sequence, DType::Float64);
  Tensor places = allocate(op, sought.shape(), DType::Int64, backend_of(keys));
  if (!backend_of(keys).search_sorted(view_of(places), view_of(keys), view_of(sought), right))
    places = bisect(detach(keys), astype(detach(sought), compute_dtype(keys.dtype())), right);
  return astype(reshape_exactly(places, values.shape()), out_int32 ? DType::Int32 : DType::Int64);
}

}  // namespace

/// Where each of `values` belongs along the last axis of `sorted_sequence`: before its equals, or
/// after them on the right side. `sorter` gives the order of a sequence that is not sorted.
/// @op
Tensor searchsorted(const Tensor& sorted_sequence, const Tensor& values,
                    bool out_int32 /* = false */, bool right /* = false */,
                    const std::string& side /* = {} */, const Tensor& sorter /* = {} */) {
  require(side.empty() || side == "left" || side == "right", "searchsorted",
          R"(side must be "left" or "right", got ")", side, "\"");
  require(side != "left" || !right, "searchsorted", R"(side is "left", but right is set)");
  Tensor sequence = detach(sorted_sequence);
  if (sorter.defined()) {
    require(sorter.shape() == sequence.shape(), "searchsorted",
            "sorter must have the shape of the sequence, ", sequence.shape(), ", got ",
            sorter.shape());
    sequence = pick_in_lanes(sequence, sorter);
  }
  return places_in("searchsorted", sequence, values, out_int32, right || side == "right");
}

/// The bucket of each element, among those that the 1-D `sorted_sequence` separates.
/// @op method
Tensor bucketize(const Tensor& x, const Tensor& sorted_sequence, bool out_int32 /* = false */,
                 bool right /* = false */) {
  require(sorted_sequence.ndim() == 1, "bucketize", "the sequence must be 1-D, got the shape ",
          sorted_sequence.shape());
  return places_in("bucketize", sorted_sequence, x, out_int32, right);
}

/// Where an element of `x` is among those of `test_x`, or is not if `invert` is set.
/// `assume_unique` is a promise that this algorithm has no need of.
/// @op method
Tensor isin(const Tensor& x, const Tensor& test_x, bool assume_unique /* = false */,
            bool invert /* = false */) {
  static_cast<void>(assume_unique);
  check_ordered("isin", test_x);
  const Tensor members = sort(flatten(detach(test_x)));
  const auto place = [&](bool right) { return places_in("isin", members, x, false, right); };
  const Tensor found = (place(false) < place(true)) & !isnan(x);
  return invert ? !found : found;
}

}  // namespace sampan
