// AddressSanitizer's own `new` ends the program when it has no room. Its malloc returns null.
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#include <cstdlib>
#include <new>

void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(bytes);
}

void* operator new(size_t bytes) {
  if (void* block = std::malloc(bytes)) return block;
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*bytes*/) noexcept { std::free(block); }
#endif
#endif
