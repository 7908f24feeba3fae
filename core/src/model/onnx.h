// A model as the bytes of an ONNX file. Nothing here touches a file system.
#pragma once

#include <functional>

#include "model/graph.h"

namespace sampan::model {

/// ONNX's number for a dtype, as in the attribute `to` of Cast.
int64_t onnx_type(DType dtype);
/// The reverse. Empty if Sampan lacks the type.
std::optional<DType> dtype_of_onnx(int64_t type);
/// For messages.
std::string onnx_type_name(int64_t type);

/// Gives `length` bytes from `offset` on of a file beside the model, as uint8. `location` is
/// relative and has no "..", but whoever opens it must still refuse a link that leaves the folder.
using ReadExternal =
    std::function<Tensor(const std::string& location, int64_t offset, int64_t length)>;

/// Throws ValueError for bytes that are truncated, damaged or of another format. The model's
/// tensors take over the memory of `bytes`, and of what `read_external` gives.
Model read_onnx(const Tensor& bytes, const ReadExternal& read_external = {});
/// The locations that `read_external` will be asked for, each once.
Names external_locations(const Tensor& bytes);

/// The tensors whose elements, one after the other, make a model's file and that of its external
/// data. The weights are among them as they are, so that saving copies none.
using OnnxFiles = std::tuple<Tensors, Tensors>;

/// The most that one protobuf message may hold.
inline constexpr int64_t kLargestOnnx = INT32_MAX;

/// If the weights would not fit in `limit` bytes, the file refers to them in one beside it, named
/// `external_name`. With no such name, that is a ValueError.
OnnxFiles write_onnx(const Model& model, const std::string& external_name = "",
                     int64_t limit = kLargestOnnx);

}  // namespace sampan::model
