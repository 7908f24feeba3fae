#include "model.h"

namespace sampan {

/// The parameters follow the program. They start with a zero byte, which JSON never has.
void fuzz(std::string_view input) {
  const std::string_view program = input.substr(0, input.find('\0'));
  check_model(load_paddle_model(file_of(program), file_of(input.substr(program.size()))));
}

}  // namespace sampan
