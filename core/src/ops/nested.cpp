// Between tensors and the numbers and nested lists of a host language.
#include "backend/backend.h"
#include "ops/op.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

/// The numbers and tensors of a nested list, in order, once its shape is known to be regular.
class Leaves {
 public:
  explicit Leaves(const Value& data) {
    const Value* first = &data;
    while (const auto* list = first ? first->as<Values>() : nullptr) {
      shape_.push_back(std::ssize(*list));
      first = list->empty() ? nullptr : list->data();
    }
    if (const auto* x = first ? first->as<Tensor>() : nullptr) {
      shape_.insert(shape_.end(), x->shape().begin(), x->shape().end());
    }
    check_shape("to_tensor", shape_);
    collect(data, 0);
  }

  /// Tensors keep their dtypes, and numbers take the default of their kind.
  DType dtype() const {
    if (!tensors_dtype_) return default_dtype(numbers_kind_.value_or(Kind::Float));
    const bool tensors_decide = numbers_kind_ <= kind_of(*tensors_dtype_);
    return tensors_decide ? *tensors_dtype_
                          : promote_types(*tensors_dtype_, default_dtype(*numbers_kind_));
  }

  Tensor gather(DType dtype) const {
    if (kind_of(dtype) == Kind::Complex || numbers_kind_ == Kind::Complex) {
      return astype(gather_as<std::complex<double>>(&Scalar::complex), dtype);
    }
    // Whole numbers stay exact beyond 2^53.
    const bool exact = whole_ && !is_inexact(dtype);
    return astype(exact ? gather_as<int64_t>(&Scalar::integer) : gather_as<double>(&Scalar::real),
                  dtype);
  }

 private:
  void collect(const Value& data, size_t depth) {
    const auto fits = [&](const Shape& found, bool whole_rest) {
      const Shape rest(shape_.begin() + static_cast<ptrdiff_t>(depth), shape_.end());
      require(whole_rest ? found == rest : !rest.empty() && found[0] == rest[0], "to_tensor",
              "the lists are ragged: at depth ", depth, " the shape should be ", rest, ", got ",
              describe(data));
    };
    if (const auto* number = data.as<Scalar>()) {
      if (depth != shape_.size()) fits({}, true);
      numbers_kind_ = std::max(numbers_kind_.value_or(Kind::Bool), number->kind());
      whole_ &= number->is_whole();
      leaves_.push_back(&data);
    } else if (const auto* x = data.as<Tensor>()) {
      fits(x->shape(), true);
      tensors_dtype_ = promote_types(tensors_dtype_.value_or(DType::Bool), x->dtype());
      whole_ &= !is_inexact(x->dtype());
      leaves_.push_back(&data);
    } else if (const auto* list = data.as<Values>()) {
      fits({std::ssize(*list)}, false);
      for (const Value& item : *list) collect(item, depth + 1);
    } else {
      fail<TypeError>("to_tensor", "data must be numbers, tensors or lists of them, got ",
                      describe(data));
    }
  }

  template <class T, class Read>
  Tensor gather_as(Read read) const {
    std::vector<T> elements;
    elements.reserve(leaves_.size());
    for (const Value* leaf : leaves_) {
      if (const auto* number = leaf->as<Scalar>()) {
        elements.push_back((number->*read)());
      } else {
        const std::vector<T> part = leaf->as<Tensor>()->template to_vector<T>();
        elements.insert(elements.end(), part.begin(), part.end());
      }
    }
    return Tensor::from(elements, shape_);
  }

  Shape shape_;
  std::vector<const Value*> leaves_;
  std::optional<Kind> numbers_kind_;
  std::optional<DType> tensors_dtype_;
  bool whole_ = true;
};

template <class T>
Value nest(std::span<const int64_t> shape, const T*& next, bool as_bool) {
  if (shape.empty()) return as_bool ? Value(*next++ != T(0)) : Value(*next++);
  Values items;
  items.reserve(as_length(shape[0]));
  for (int64_t i = 0; i < shape[0]; ++i) items.push_back(nest(shape.subspan(1), next, as_bool));
  return items;
}

}  // namespace

/// A new leaf tensor with a copy of `data`: a number, a tensor, or nested lists of them.
/// @op internal flow=source
Tensor to_tensor(const Value& data, std::optional<DType> dtype /* = {} */,
                 bool stop_gradient /* = true */) {
  const NoGrad no_grad;
  Tensor out;
  if (const auto* x = data.as<Tensor>()) {
    out = cast(*x, dtype.value_or(x->dtype()));
  } else {
    const Leaves leaves(data);
    out = leaves.gather(dtype.value_or(leaves.dtype()));
  }
  set_stop_gradient(out, stop_gradient);
  return out;
}

/// The elements as nested lists of numbers.
/// @op state internal
Value tolist(const Tensor& x) {
  return with_compute_type(x.dtype(), [&]<class T> {
    const std::vector<T> elements = x.to_vector<T>();
    const T* next = elements.data();
    return nest(x.shape(), next, x.dtype() == DType::Bool);
  });
}

/// One element as a number: the only one, the one at a flat position, or that at given coordinates.
/// @op state method internal varargs
Scalar item(const Tensor& x, const Ints& position /* = {} */) {
  require(!position.empty() || x.size() == 1, "item",
          "the tensor must have one element, got the shape ", x.shape());
  const bool is_flat = position.size() == 1;
  const Shape sizes = is_flat ? Shape{x.size()} : x.shape();
  require(position.empty() || position.size() == sizes.size(), "item", "a tensor of shape ",
          x.shape(), " takes 1 or ", x.ndim(), " positions, got ", position.size());
  int64_t flat = 0;
  for (size_t i = 0; i < position.size(); ++i) {
    require(-sizes[i] <= position[i] && position[i] < sizes[i], "item", "the position ", position,
            " is outside the shape ", x.shape());
    flat = flat * sizes[i] + (position[i] + sizes[i]) % sizes[i];
  }
  View at{.data = view_of(x).data, .dtype = x.dtype(), .device = backend_of(x).device};
  for (size_t axis = x.shape().size(); flat > 0 && axis-- > 0; flat /= x.shape()[axis])
    at.data += flat % x.shape()[axis] * x.layout().strides[axis] * size_of(at.dtype);
  return with_compute_type(x.dtype(), [&]<class T> {
    T element;
    backend_of(x).copy({reinterpret_cast<std::byte*>(&element), dtype_of<T>()}, at);
    return x.dtype() == DType::Bool ? Scalar(element != T(0)) : Scalar(element);
  });
}

}  // namespace sampan
