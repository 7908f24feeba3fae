// Tensors as Paddle prints them, down to the padding.
#include <cmath>
#include <cstdio>
#include <cstring>

#include "ops/op.h"
#include "sampan/grad_mode.h"

namespace sampan {
namespace {

struct Options {
  int precision = 8;
  int64_t threshold = 1000;
  int64_t edgeitems = 3;
  bool sci_mode = false;
  int64_t linewidth = 80;
} options;

std::string digits(double x, int precision, bool scientific) {
  if (std::isnan(x)) return "nan";  // C prints the sign of a NaN, and Python does not.
  const char* pattern = scientific ? "%.*e" : "%.*f";
  std::string text(std::snprintf(nullptr, 0, pattern, precision, x), ' ');
  std::snprintf(text.data(), text.size() + 1, pattern, precision, x);
  return text;
}

/// The fewest digits that read back as `x`, which is how NumPy writes the parts of a complex
/// number.
std::string shortest(double x, DType dtype) {
  char text[32];
  for (int precision = 1; precision <= 17; ++precision) {
    std::snprintf(text, sizeof text, "%.*g", precision, x);
    const double back = std::strtod(text, nullptr);
    const bool same = dtype == DType::Complex64 ? static_cast<float>(back) == x : back == x;
    if (same && (std::abs(x) < 1 || std::abs(x) >= 1e16 || !std::strchr(text, 'e'))) break;
  }
  return std::isnan(x) ? "nan" : text;
}

std::string complex_text(std::complex<double> z, DType dtype) {
  const bool old = call_dialect() == Dialect::Paddle2;
  const auto part = [&](double x) {
    return old ? shortest(x, dtype) : digits(x, options.precision, options.sci_mode);
  };
  if (old && z.real() == 0 && !std::signbit(z.real())) return part(z.imag()) + "j";
  const bool plus = old ? !std::signbit(z.imag()) : z.imag() >= 0;
  return sentence({"(", part(z.real()), plus ? "+" : "", part(z.imag()), "j)"});
}

struct PrintedCell {
  std::string text;
  bool negative;
};

PrintedCell cell_of(const Scalar& number, DType dtype) {
  const double x = number.real();
  if (number.kind() == Kind::Bool) return {x != 0 ? "True" : "False", false};
  if (number.kind() == Kind::Integer) return {std::to_string(number.integer()), x < 0};
  if (number.kind() == Kind::Complex) {
    return {complex_text(number.complex(), dtype),
            x < 0 || (x == 0 && number.complex().imag() < 0)};
  }
  if (std::ceil(x) == x && !options.sci_mode) return {digits(x, 0, false) + ".", x < 0};
  return {digits(x, options.precision, options.sci_mode), x < 0};
}

bool is_long(int64_t size) { return size > 2 * options.edgeitems; }

/// `x` with only the first and last few positions of each long axis.
Tensor edges_of(Tensor x) {
  const int64_t few = options.edgeitems;
  for (int64_t axis = 0; axis < x.ndim(); ++axis) {
    const int64_t size = x.shape(axis);
    if (is_long(size))
      x = concat({narrow(x, axis, 0, few), narrow(x, axis, size - few, few)}, axis);
  }
  return x;
}

class Printer {
 public:
  explicit Printer(const Tensor& x) : x_(x), summarised_(x.size() > options.threshold) {
    // Even when all is printed, Paddle takes the width of the columns from the edges alone.
    const Value edges = tolist(flatten(edges_of(x)));
    for (const Value& number : *edges.as<Values>()) {
      const PrintedCell cell = cell_of(*number.as<Scalar>(), x.dtype());
      width_ = std::max(width_, cell.text.size());
      signed_ |= cell.negative;
    }
  }

  std::string text(int64_t indent) const {
    return block(tolist(summarised_ ? edges_of(x_) : x_), 0, indent);
  }

 private:
  std::string padded(const Scalar& number) const {
    auto [text, negative] = cell_of(number, x_.dtype());
    if (text.size() >= width_) return text;
    if (signed_ && !negative) text.insert(0, " ");
    text.resize(width_, ' ');
    return text;
  }

  std::string block(const Value& data, int64_t axis, int64_t indent) const {
    if (const auto* number = data.as<Scalar>()) return padded(*number);
    std::vector<std::string> items;
    for (const Value& item : *data.as<Values>()) items.push_back(block(item, axis + 1, indent + 1));
    if (summarised_ && is_long(x_.shape(axis)))
      items.insert(items.begin() + options.edgeitems, "...");

    const int64_t below = x_.ndim() - axis - 1;
    const int64_t room = (options.linewidth - indent) / static_cast<int64_t>(width_ + 2);
    const size_t per_line = below > 0 ? 1 : std::max<int64_t>(room, 1);
    const std::string line_break =
        "," + std::string(std::max<int64_t>(below, 1), '\n') + std::string(indent + 1, ' ');
    std::string text = "[";
    for (size_t i = 0; i < items.size(); ++i) {
      if (i > 0) text += i % per_line == 0 ? line_break : ", ";
      text += items[i];
    }
    return text + "]";
  }

  const Tensor& x_;
  bool summarised_;
  size_t width_ = 0;
  bool signed_ = false;
};

}  // namespace

/// Sets how tensors are printed. An option that is left out keeps its value.
/// @op state
void set_printoptions(std::optional<int64_t> precision /* = {} */,
                      std::optional<int64_t> threshold /* = {} */,
                      std::optional<int64_t> edgeitems /* = {} */,
                      std::optional<bool> sci_mode /* = {} */,
                      std::optional<int64_t> linewidth /* = {} */) {
  constexpr int64_t kMost = 1 << 30;
  const int64_t places = precision.value_or(options.precision),
                few = edgeitems.value_or(options.edgeitems);
  require(0 <= places && places <= 100, "set_printoptions", "precision must be from 0 to 100, got ",
          places);
  require(few > 0, "set_printoptions", "edgeitems must be positive, got ", few);
  options = {static_cast<int>(places), threshold.value_or(options.threshold), std::min(few, kMost),
             sci_mode.value_or(options.sci_mode),
             std::clamp<int64_t>(linewidth.value_or(options.linewidth), 0, kMost)};
}

/// The tensor as Paddle prints it.
/// @op state method internal
std::string to_string(const Tensor& x) {
  const NoGrad no_grad;
  constexpr std::string_view opening = "Tensor(";
  return sentence({opening, "shape=", x.shape(), ", dtype=", x.dtype(), ", place=Place(",
                   x.place().name(), "), stop_gradient=", stop_gradient(x) ? "True" : "False",
                   ",\n", std::string(opening.size(), ' '),
                   x.shape(0) == 0 ? "[]" : Printer(x).text(opening.size()), ")"});
}

}  // namespace sampan
