/// Where tensors live: in main memory, on a GPU, or in pinned memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sampan {

class Backend;

struct Place {
  enum Kind : uint8_t { Cpu, Gpu, Pinned };

  /// Reads "cpu", "gpu:N", "gpu_pinned", or "gpu" for this process's own GPU.
  static Place named(std::string_view name);
  std::string name() const;

  bool operator==(const Place&) const = default;

  Kind kind = Cpu;
  /// The number of the GPU.
  int index = 0;
};

/// Main memory.
inline Place CPUPlace() { return {}; }
/// The memory of a GPU.
inline Place CUDAPlace(int index) { return {Place::Gpu, index}; }
/// Main memory that a GPU copies from and to while the program goes on.
inline Place CUDAPinnedPlace() { return {Place::Pinned}; }

/// Chooses where ops that take no tensor put their results. At first that is the CPU. Like all that
/// asks for a GPU, it throws RuntimeError if there is none.
void set_device(Place place);
/// `set_device` by name, such as "gpu:0".
inline void set_device(std::string_view name) { set_device(Place::named(name)); }
/// The place that `set_device` or `OnPlace` chose.
Place get_device();

/// `set_device` for this thread alone, until the end of the scope.
class OnPlace {
 public:
  explicit OnPlace(Place place);
  ~OnPlace();
  OnPlace(const OnPlace&) = delete;
  OnPlace& operator=(const OnPlace&) = delete;

 private:
  Backend* before_;
};

}  // namespace sampan

// A program calls each op through a generated entry, which leads to observers and placement, and
// widens 16-bit floats. The library's own sources define the ops, and call each other directly.
#ifdef SAMPAN_LIBRARY
#define SAMPAN_OPS sampan
#else
#define SAMPAN_OPS sampan::inline entries
#endif
