// Encoding and decoding in Python would cost more than a small op does. So the common arguments
// and replies are handled here, and any other goes the long way.
#include "shortcut.h"

#include <nanobind/stl/vector.h>
#include <structmember.h>

#include "interpreter.h"
#include "running_op.h"

namespace nb = nanobind;

namespace {

using sampan::Tag;
using sampan::Wire;

struct Handle {
  PyObject head;
  double number;
};

double& number_of(nb::handle tensor) { return reinterpret_cast<Handle*>(tensor.ptr())->number; }

/// The class `Handle`. It is here because a `__del__` in Python also costs as much as a small op.
nb::handle make_handle_class(sampan::Bridge& bridge) {
  static sampan::Bridge* const owner = &bridge;
  const destructor release = [](PyObject* tensor) {
    owner->release(number_of(tensor));
    PyTypeObject* type = Py_TYPE(tensor);
    type->tp_free(tensor);
    Py_DECREF(type);
    drop_released();
  };
  static PyMemberDef members[] = {{"_handle", T_DOUBLE, offsetof(Handle, number), 0, nullptr}, {}};
  PyType_Slot slots[] = {
      {Py_tp_dealloc, reinterpret_cast<void*>(release)}, {Py_tp_members, members}, {}};
  PyType_Spec spec{"sampan._native.Handle", sizeof(Handle), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
  return PyType_FromSpec(&spec);
}

/// A bool, a number or a shape, and for any other reply no object.
nb::object decode_plain(const Wire& reply) {
  const auto is = [&](size_t at, Tag tag) { return reply[at] == static_cast<double>(tag); };
  if (is(0, Tag::Bool)) return nb::bool_(reply[1] != 0);
  if (is(0, Tag::Float)) return nb::float_(reply[1]);
  if (is(0, Tag::Int)) return nb::int_(static_cast<int64_t>(reply[1]));
  if (!is(0, Tag::List)) return {};
  // As in `adopt`, this allocation may start the collector.
  auto sizes = nb::steal<nb::list>(enter_python([] { return PyList_New(0); }));
  if (!sizes.is_valid()) nb::raise_python_error();
  for (size_t at = 2; at < reply.size(); at += 2) {
    if (!is(at, Tag::Int)) return {};
    sizes.append(static_cast<int64_t>(reply[at + 1]));
  }
  return sizes;
}

struct Shortcut {
  sampan::Bridge& bridge;
  /// These live as long as the module.
  nb::handle handle_class, general, decode, dialect;
  nb::handle result_name = PyUnicode_InternFromString("result_type");

  /// Returns false for a value that is not of the common kinds.
  bool encode(nb::handle value, Wire& words, int depth) const {
    PyObject* object = value.ptr();
    const auto put = [&](Tag tag, auto... payload) {
      (words.push_back(static_cast<double>(tag)), ..., words.push_back(payload));
      return true;
    };
    if (value.is_none()) return put(Tag::None);
    if (PyBool_Check(object)) return put(Tag::Bool, object == Py_True);
    if (PyFloat_CheckExact(object)) return put(Tag::Float, PyFloat_AS_DOUBLE(object));
    if (int32_t small; PyLong_CheckExact(object))
      return nb::try_cast(value, small) && put(Tag::Int, small);
    if (PyUnicode_CheckExact(object) && PyUnicode_IS_ASCII(object)) {
      const std::span text(PyUnicode_1BYTE_DATA(object), PyUnicode_GET_LENGTH(object));
      put(Tag::Text, text.size());
      words.insert(words.end(), text.begin(), text.end());
      return true;
    }
    if (PyList_CheckExact(object) || PyTuple_CheckExact(object)) {
      put(Tag::List, nb::len(value));
      for (const nb::handle item : value) {
        if (depth == sampan::kMaxNesting || !encode(item, words, depth + 1)) return false;
      }
      return true;
    }
    return PyObject_TypeCheck(object, reinterpret_cast<PyTypeObject*>(handle_class.ptr())) &&
           put(Tag::Tensor, number_of(value));
  }

  nb::object adopt(double handle) const {
    const nb::object type = nb::getattr(handle_class, result_name);
    // An allocation may start the collector, and that may run any Python code.
    auto tensor = nb::steal(enter_python(
        [&] { return PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(type.ptr()), 0); }));
    if (!tensor.is_valid()) {
      bridge.release(handle);
      nb::raise_python_error();
    }
    number_of(tensor) = handle;
    return tensor;
  }

  size_t dialect_bits() const {
    PyObject* bits = nullptr;
    if (PyContextVar_Get(dialect.ptr(), nullptr, &bits) != 0) nb::raise_python_error();
    return PyLong_AsSize_t(nb::steal(bits).ptr());
  }

  nb::object operator()(size_t op, const nb::args& arguments) const {
    Wire words;
    words.reserve(32);
    for (const nb::handle argument : arguments) {
      if (!encode(argument, words, 0)) return call_python(general, nb::make_tuple(op) + arguments);
    }
    const auto [handle, reply] = run_op(bridge, {op + dialect_bits()}, words);
    if (handle > 0) return adopt(handle);
    nb::object plain = decode_plain(reply);
    return plain.is_valid() ? plain : call_python(decode, nb::make_tuple(reply));
  }
};

}  // namespace

void define_shortcut(nb::module_& module, sampan::Bridge& bridge) {
  const nb::handle handle_class = make_handle_class(bridge);
  module.attr("Handle") = handle_class;
  module.def("shortcut",
             [&bridge, handle_class](nb::handle general, nb::handle decode, nb::handle dialect) {
               return nb::cpp_function(Shortcut{bridge, handle_class, general.inc_ref(),
                                                decode.inc_ref(), dialect.inc_ref()});
             });
}
