#pragma once

#include <cstdint>

namespace sampan {

/// Whose rules a call follows: in promotion, 0-D results, some defaults, printing and errors.
enum class Dialect : uint8_t { Paddle3, Paddle2, PyTorch };

/// What `set_dialect` has chosen for the calls that name none.
Dialect default_dialect();

/// The dialect of the call that this thread is in.
Dialect call_dialect();

inline bool in_pytorch() { return call_dialect() == Dialect::PyTorch; }

/// Marks the extent of a call.
class InDialect {
 public:
  explicit InDialect(Dialect dialect);
  ~InDialect() { *current_ = outer_; }
  InDialect(const InDialect&) = delete;
  InDialect& operator=(const InDialect&) = delete;

 private:
  Dialect dialect_;
  const Dialect** current_;
  const Dialect* outer_;
};

}  // namespace sampan
