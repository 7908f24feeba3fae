#include <emscripten.h>

#include <fstream>

#include "op_checks.h"

namespace sampan {
namespace {

int reads() { return EM_ASM_INT(return Module.reads()); }

std::string section_of(const std::string& page, const std::string& heading) {
  std::ifstream manual("docs/" + page);
  const std::string text(std::istreambuf_iterator<char>(manual), {});
  const size_t start = text.find(heading);
  return text.substr(start, text.find("\n## ", start) - start);
}

/// Whether the case or its gradient reads from the GPU, with float32 in the place of float64.
bool waits_in_float32(const RecordedCase& c) {
  const int before = reads();
  const Value result = run(c, [](const Tensor& x) {
    return clone(x.dtype() == DType::Float64 ? to_tensor(x.cuda(), DType::Float32, false)
                                             : x.cuda());
  });
  bool asks_for_float64 = false;
  changed(result, [&](const Tensor& y) {
    asks_for_float64 |= y.dtype() == DType::Float64;
    if (c.differences && !y.stop_gradient()) y.backward({}, true);
    return y;
  });
  return reads() != before && !asks_for_float64;
}

TEST(GpuReads, OnlyTheOpsThatTheManualListsWaitForFloat32) {
  const std::string listed =
      section_of("cuda.md", "## When the host waits") + section_of("webgpu.md", "## What the CPU");
  for_each_case([&](const RecordedCase& c) {
    bool is_real = true;
    changed({c.arguments, c.result}, [&](const Tensor& x) { return is_real &= !is_complex(x), x; });
    // Any op may wait once, when the alarms have run out.
    if (!is_real || !waits_in_float32(c) || !waits_in_float32(c)) return;
    const std::string name(c.op->name == "assign_index_" ? "index" : c.op->name);
    EXPECT_NE(listed.find('`' + name + '`'), listed.npos) << name;
  });
}

}  // namespace
}  // namespace sampan
