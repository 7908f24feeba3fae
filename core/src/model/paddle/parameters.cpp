// A tensor is 16 bytes of versions, the length of a protobuf of its type, that, and its elements.
#include "model/paddle/parameters.h"

#include <cstring>

#include "model/protobuf.h"
#include "ops/op.h"

namespace sampan::model::paddle {

std::vector<Initializer> read_parameters(const FileBytes& file,
                                         const std::map<std::string, Variable>& declares) {
  constexpr int64_t kVersions = 16;
  constexpr char kOthers[] = "the parameters are not those of this program: ";
  std::vector<Initializer> tensors;
  std::string_view rest = file.text();
  for (const auto& [name, variable] : declares) {
    const auto take = [&, &name = name](int64_t length) {
      require(length <= std::ssize(rest), kJitLoad,
              "the parameters are truncated: they end within ", name);
      const std::string_view head = rest.substr(0, length);
      rest.remove_prefix(length);
      return head;
    };
    require(take(kVersions).find_first_not_of('\0') == std::string_view::npos, kJitLoad,
            "the parameters are not a .pdiparams file of this program");
    uint32_t length = 0;
    std::memcpy(&length, take(4).data(), 4);
    Shape shape;
    try {
      for (Message type(take(length)); type.next();) {
        if (type.is(2)) type.append(shape);
      }
    } catch (const protozero::exception&) {
      fail(kJitLoad, "the parameters are damaged");
    }
    require(shape == variable.shape, kJitLoad, kOthers, name, " has the shape ", variable.shape,
            ", and they have ", shape);
    check_shape(kJitLoad, shape);
    const std::string_view elements = take(count(shape) * size_of(variable.dtype));
    tensors.push_back(
        {name, file.take(elements, kVersions, shape, variable.dtype), !variable.is_trainable});
  }
  require(rest.empty(), kJitLoad, kOthers, rest.size(), " bytes are left over");
  return tensors;
}

}  // namespace sampan::model::paddle
