#include "interpreter.h"

#include <chrono>
#include <thread>
#include <utility>

namespace nb = nanobind;

namespace {

/// A linked list, since releasing must work when memory has run out.
struct Reference {
  PyObject* object;
  Reference* next;
};

Reference* released = nullptr;

}  // namespace

void sleep_forever() {
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

nb::object call_python(nb::handle function, nb::handle arguments) {
  PyObject* result =
      enter_python([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (result == nullptr) nb::raise_python_error();
  return nb::steal(result);
}

std::function<void()> keep_alive(nb::handle object) {
  auto* reference = new Reference{object.ptr(), nullptr};
  object.inc_ref();
  return [reference] { reference->next = std::exchange(released, reference); };
}

void drop_released() {
  while (released != nullptr) {
    // An exception may be on its way.
    const nb::error_scope pending;
    PyObject* object = released->object;
    delete std::exchange(released, released->next);
    enter_python([&] { Py_DECREF(object); });
  }
}
