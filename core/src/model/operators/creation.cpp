#include "model/operator.h"
#include "places/places.h"

namespace sampan::model {
namespace {

Tensor stored(const Attribute& value) {
  return brought(std::get<Tensor>(value), default_backend());
}

Tensor constant(Step& s) {
  s.expect(s.node.attributes.size() == 1, "one value");
  const Attribute& value = *s.find(s.node.attributes.begin()->first);
  if (const auto* x = std::get_if<int64_t>(&value)) return full({}, *x, DType::Int64);
  if (const auto* x = std::get_if<double>(&value)) return full({}, *x, DType::Float32);
  if (const auto* x = std::get_if<Ints>(&value)) return Tensor::from(*x);
  if (const auto* x = std::get_if<Floats>(&value)) return astype(Tensor::from(*x), DType::Float32);
  return stored(value);
}

Tensor constant_of_shape(Step& s) {
  const Attribute* value = s.find("value");
  const Tensor element = value ? reshape_exactly(stored(*value), {}) : zeros({}, DType::Float32);
  return broadcast(s.node.op, element, s.ints_in(0));
}

Tensor eye_like(Step& s) {
  s.expect(s[0].ndim() == 2, "a matrix");
  const Tensor offsets = arange(s[0].shape(1)) - unsqueeze(arange(s[0].shape(0)), 1);
  return astype(offsets == s.integer("k"), s.dtype("dtype", s[0].dtype()));
}

Tensor sequence(Step& s) {
  const DType wide = is_integer(s[0]) ? DType::Int64 : DType::Float64;
  const Tensor start = astype(s[0], wide), step = astype(s[2], wide);
  const Tensor span = astype(astype(s[1], wide) - start, DType::Float64);
  const double length = item(ceil(span / astype(step, DType::Float64))).real();
  s.expect(length < 1e18, "a finite number of steps");
  const Tensor positions = arange(static_cast<int64_t>(std::max(length, 0.0)));
  return astype(start + astype(positions, wide) * step, s[0].dtype());
}

Tensor hot(Step& s) {
  s.expect(s[2].size() == 2, "two values");
  const int64_t rank = s[0].ndim() + 1, axis = resolve_axis(s.node.op, s.integer("axis"), rank);
  const int64_t depth = item(astype(s[1], DType::Int64)).integer();
  const Tensor given = unsqueeze(astype(s[0], DType::Int64), axis);
  const Tensor classes = where(given < 0, given + depth, given);
  const Tensors values = unbind(flatten(s[2]));
  return where(classes == along_axis(arange(depth), axis, rank), values[1], values[0]);
}

Shape random_shape(Step& s) { return s.has(0) ? s[0].shape() : s.ints("shape"); }
DType random_dtype(Step& s) { return s.dtype("dtype", s.has(0) ? s[0].dtype() : DType::Float32); }

Tensor random_normal(Step& s) {
  return randn(random_shape(s), random_dtype(s)) * s.real("scale") + s.real("mean");
}

Tensor random_uniform(Step& s) {
  return uniform(random_shape(s), random_dtype(s), s.real("low"), s.real("high"));
}

constexpr Operator kCreation[] = {
    {"Constant", "", "value:t? value_float:f? value_floats:F? value_int:i? value_ints:I?",
     constant},
    {"ConstantOfShape", "k", "value:t?", constant_of_shape},
    {"EyeLike", "k", "dtype:d? k:i=0", eye_like},
    {"OneHot", "kkk", "axis:i=-1", hot, 1, 11},
    {"RandomNormal", "", "dtype:d? mean:f=0 scale:f=1 shape:I!", random_normal},
    {"RandomNormalLike", "k", "dtype:d? mean:f=0 scale:f=1", random_normal},
    {"RandomUniform", "", "dtype:d? high:f=1 low:f=0 shape:I!", random_uniform},
    {"RandomUniformLike", "k", "dtype:d? high:f=1 low:f=0", random_uniform},
    {"Range", "kkk", "stash_type:i~1|11", sequence},
};

}  // namespace

Operators creation_operators() { return kCreation; }

}  // namespace sampan::model
