#include "model.h"

namespace sampan {

void fuzz(std::string_view input) { check_model(load_model(file_of(input))); }

}  // namespace sampan
