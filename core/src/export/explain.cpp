// Finds the formula for a number among those that programs commonly write.
#include <cmath>
#include <numeric>

#include "export/sizes.h"

namespace sampan::tracing {
namespace {

using Numbers = std::vector<double>;

/// Few values fit many formulas by chance. With fewer than these, only a straight line counts.
constexpr size_t kEnoughValues = 6;

/// The formulas that give the values `y` from those of a term `x`.
class Fit {
 public:
  Fit(const std::string& term, const Numbers& x, const Numbers& y)
      : term_("(" + term + ")"), x_(x), y_(y) {
    for (size_t i = 0; i < x.size(); ++i) {
      if (x[i] < x[low_]) low_ = i;
      if (x[i] > x[high_]) high_ = i;
      distinct_ += std::find(x.begin(), x.end(), x[i]) == x.begin() + static_cast<ptrdiff_t>(i);
    }
  }

  std::string whole() const {
    if (distinct_ < 3) return {};
    std::string found = stairs(1, 1);
    if (!found.empty() || distinct_ < kEnoughValues) return found;
    int64_t unit = 0;
    for (const double y : y_) unit = std::gcd(unit, static_cast<int64_t>(y));
    for (int64_t divisor = 2; found.empty() && divisor <= 1024; ++divisor) {
      found = stairs(divisor, 1);
      if (found.empty() && unit > 1) found = stairs(divisor, static_cast<double>(unit));
    }
    const double least = std::ranges::min(y_), most = std::ranges::max(y_);
    if (found.empty() && holds([&](double x) { return std::clamp(x, least, most); })) {
      found = most < x_[high_] ? "Min(" + term_ + "," + all_digits(most) + ")" : term_;
      return least > x_[low_] ? "Max(" + found + "," + all_digits(least) + ")" : found;
    }
    for (const double sign : {1, -1}) {
      const auto remainder = [&](double x) {
        return sign * x - std::floor(sign * x / (most + 1)) * (most + 1);
      };
      if (found.empty() && holds(remainder))
        found = "Mod(" + all_digits(sign) + "*" + term_ + "," + all_digits(most + 1) + ")";
    }
    return found;
  }

  /// (slope * x + offset) to a power.
  std::string real() const {
    if (distinct_ < 3) return {};
    for (const double power : {1.0, -1.0, 0.5, -0.5, 2.0}) {
      const auto base = [&](size_t i) { return std::pow(y_[i], 1 / power); };
      const double slope = (base(high_) - base(low_)) / (x_[high_] - x_[low_]);
      double offset = base(low_) - slope * x_[low_];
      if (std::abs(offset) < 1e-9 * std::abs(slope)) offset = 0;
      if (holds([&](double x) { return std::pow(slope * x + offset, power); }))
        return "Pow(" + line(slope, offset) + "," + all_digits(power) + ")";
    }
    return {};
  }

 private:
  bool holds(const std::function<double(double)>& formula) const {
    for (size_t i = 0; i < x_.size(); ++i) {
      const double y = formula(x_[i]);
      if (y != y_[i] && !(std::abs(y - y_[i]) <= 1e-10 * std::abs(y_[i]))) return false;
    }
    return true;
  }

  std::string line(double slope, double offset) const {
    return (slope == 1 ? term_ : all_digits(slope) + "*" + term_) +
           (offset == 0 ? "" : "+" + all_digits(offset));
  }

  /// unit * floor((slope * x + offset) / divisor)
  std::string stairs(int64_t divisor, double unit) const {
    const auto d = static_cast<double>(divisor);
    const double slope = std::round(d * (y_[high_] - y_[low_]) / unit / (x_[high_] - x_[low_]));
    double least = -HUGE_VAL, most = HUGE_VAL;
    for (size_t i = 0; i < x_.size() && least <= most; ++i) {
      const double offset = d * y_[i] / unit - slope * x_[i];
      least = std::max(least, offset), most = std::min(most, offset + d - 1);
    }
    // Of several offsets that fit, only those of rounding down and up are likely.
    if (least <= 0 && 0 <= most) least = most = 0;
    if (least <= d - 1 && d - 1 <= most) least = most = d - 1;
    if (slope == 0 || least != most) return {};
    if (divisor == 1) return line(slope, least);
    return "n=" + line(slope, least) + ";(n-Mod(n," + all_digits(d) + "))/" + all_digits(d) + "*" +
           all_digits(unit);
  }

  std::string term_;
  const Numbers &x_, &y_;
  size_t low_ = 0, high_ = 0, distinct_ = 0;
};

/// Terms of up to three open sizes, the likeliest first.
constexpr struct {
  const char* formula;
  size_t count;
  double (*value)(double a, double b, double c);
} kTerms[] = {
    {"$0", 1, [](double a, double, double) { return a; }},
    {"$0*$1", 2, [](double a, double b, double) { return a * b; }},
    {"$0+$1", 2, [](double a, double b, double) { return a + b; }},
    {"$0-$1", 2, [](double a, double b, double) { return a - b; }},
    {"$0/$1", 2, [](double a, double b, double) { return a / b; }},
    {"Min($0,$1)", 2, [](double a, double b, double) { return std::min(a, b); }},
    {"Max($0,$1)", 2, [](double a, double b, double) { return std::max(a, b); }},
    {"$0*$1*$2", 3, [](double a, double b, double c) { return a * b * c; }},
};

}  // namespace

std::optional<Explanation> explain(const Numbers& values, const Runs& runs, const Ints& among) {
  const bool is_whole = std::ranges::all_of(
      values, [](double y) { return y == std::trunc(y) && std::abs(y) < 0x1p53; });
  const size_t n = among.size();
  for (const auto& [formula, count, value] : kTerms) {
    for (size_t choice = 0; choice < n * (count > 1 ? n : 1) * (count > 2 ? n : 1); ++choice) {
      Ints sizes{among[choice % n], among[choice / n % n], among[choice / n / n]};
      Numbers term;
      for (size_t run = 0; run < values.size(); ++run) {
        const auto size = [&](size_t i) { return static_cast<double>(runs.sizes[sizes[i]][run]); };
        const double x = value(size(0), size(1), size(2));
        term.push_back(is_whole ? std::trunc(x) : x);
      }
      const Fit fit(formula, term, values);
      std::string found = is_whole ? fit.whole() : fit.real();
      sizes.resize(count);
      if (!found.empty()) return Explanation{std::move(found), sizes, is_whole};
    }
  }
  return {};
}

}  // namespace sampan::tracing
