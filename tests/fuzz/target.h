// A libFuzzer target defines `fuzz`. It may end in a typed error, and in no other way but well.
#pragma once

#include <sampan/sampan.h>

#include <cstdlib>
#include <string_view>

namespace sampan {

void fuzz(std::string_view input);

inline Tensor file_of(std::string_view bytes) {
  return Tensor::from_bytes(std::as_bytes(std::span(bytes)), {std::ssize(bytes)}, DType::UInt8);
}

inline void insist(bool holds) {
  if (!holds) std::abort();
}

}  // namespace sampan

// NOLINTNEXTLINE(misc-definitions-in-headers): each program includes this once.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    sampan::fuzz({data, size});
  } catch (const sampan::Error& error) {
    sampan::insist(error.kind() != sampan::ErrorKind::System);
  }
  return 0;
}
