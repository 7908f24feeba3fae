#pragma once

#include <memory>

#include "bridge/wire.h"
#include "sampan/error.h"

namespace sampan {

/// All of a bridge that does not depend on the host's language. Embind and nanobind each expose
/// these few functions, and every other service is an op in the registry.
class Bridge {
 public:
  /// How the core reaches functions that the host passed as arguments.
  struct Host {
    /// Calls function number `id` with the list in `arguments`, and returns the encoded result, or
    /// nothing if it threw. The host keeps tensors in the result alive until its own `call` ends.
    std::function<std::optional<Wire>(double id, const Wire& arguments)> invoke;
    /// The core has no more use for function number `id`.
    std::function<void(double id)> forget;
  };

  explicit Bridge(Host host);

  /// Runs an op. If the result is one tensor, this is its handle. Otherwise it is 0, and the
  /// result or the error is in `reply`. It never throws.
  double call(Request request, std::span<const double> arguments);
  const Wire& reply() const { return reply_; }

  /// The memory of a tensor, which must be contiguous, for copying elements in or out.
  std::span<std::byte> bytes(double handle) const;

  void release(double handle) { handles_.release(handle); }
  Handles& handles() { return handles_; }
  size_t tensors() const { return handles_.size(); }

 private:
  Callback callback(double id);
  Values decode(std::span<const double> words);
  void report(ErrorKind kind, std::string_view message);

  Host host_;
  Handles handles_;
  Wire reply_;
};

}  // namespace sampan
