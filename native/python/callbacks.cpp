#include "callbacks.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <unordered_map>

#include "interpreter.h"
#include "running_op.h"

namespace nb = nanobind;

namespace {

using sampan::Wire;

struct Registered {
  nb::handle function;
  std::function<void()> release;
};

/// It is never destroyed: tensors are released until Python's last moment.
auto& registered = *new std::unordered_map<double, Registered>;

std::optional<Wire> invoke(double id, const Wire& arguments) {
  std::optional<Wire> answer;
  RunningOp::current()->run_callback([&] {
    const nb::object function = nb::borrow(registered.at(id).function);
    answer = nb::cast<std::optional<Wire>>(call_python(function, nb::make_tuple(arguments)));
  });
  return answer;
}

void forget(double id) { registered.extract(id).mapped().release(); }

/// An item of `gc.callbacks`. It is in C++ so that no other thread can run between its last check
/// and the collection, and so that most collections run no Python code, which could lose a Ctrl-C.
class AroundCollections {
 public:
  AroundCollections(nb::handle before, nb::handle after)
      : before_(before.inc_ref()), after_(after.inc_ref()) {}

  void operator()(std::string_view phase, const nb::dict& info) const {
    finish();
    if (phase != "start" || registered.empty() || nb::cast<int>(info["generation"]) == 0) return;
    const nb::object outcome = attempt(before_, nb::make_tuple(info["generation"]));
    needs_after_ = !outcome.is(Py_False);
    if (!outcome.is_valid() || !RunningOp::was_latest_here()) finish();
  }

 private:
  /// Gives no object after a KeyboardInterrupt, which is raised again once the collection is over.
  nb::object attempt(nb::handle function, nb::handle arguments) const {
    try {
      return call_python(function, arguments);
    } catch (nb::python_error& error) {
      if (error.matches(PyExc_KeyboardInterrupt)) {
        is_interrupted_ = true;
      } else {
        error.discard_as_unraisable(function);
      }
      return {};
    }
  }

  /// If this fails twice, the next start tries again.
  void finish() const {
    for (int tries = 0; tries < 2 && needs_after_; ++tries)
      needs_after_ = !attempt(after_, nb::tuple()).is_valid();
    if (std::exchange(is_interrupted_, false)) PyErr_SetInterrupt();
  }

  nb::handle before_, after_;
  mutable bool needs_after_ = false, is_interrupted_ = false;
};

}  // namespace

sampan::Bridge::Host define_callbacks(nb::module_& module) {
  module.def("register", [](const nb::callable& function) {
    static double last_id = 0;
    registered.emplace(++last_id, Registered{function, keep_alive(function)});
    return last_id;
  });
  module.def("around_collections", [](nb::handle before, nb::handle after) {
    const nb::object callbacks = nb::module_::import_("gc").attr("callbacks");
    callbacks.attr("append")(nb::cpp_function(AroundCollections(before, after)));
  });
  return {invoke, forget};
}
