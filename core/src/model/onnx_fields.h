// The numbers that onnx.proto gives to the fields that are read or written here.
#pragma once

#include <cstdint>

namespace sampan::model::field {

// clang-format off
namespace model { enum : uint8_t { kIrVersion = 1, kProducer = 2, kGraph = 7, kOpset = 8, kMetadata = 14 }; }
namespace opset { enum : uint8_t { kDomain = 1, kVersion }; }
namespace entry { enum : uint8_t { kKey = 1, kValue }; }
namespace graph { enum : uint8_t { kNode = 1, kName, kInitializer = 5, kInput = 11, kOutput, kSparse = 15 }; }
namespace node { enum : uint8_t { kInput = 1, kOutput, kName, kOp, kAttribute, kDomain = 7 }; }
namespace attribute { enum : uint8_t { kName = 1, kFloat, kInt, kText, kTensor, kGraph, kFloats, kInts, kTexts, kType = 20 }; }
namespace port { enum : uint8_t { kName = 1, kType }; }
namespace type { enum : uint8_t { kTensor = 1, kDenotation = 6 }; }
namespace tensor_type { enum : uint8_t { kDType = 1, kShape }; }
namespace shape { enum : uint8_t { kDim = 1 }; }
namespace dim { enum : uint8_t { kSize = 1, kName }; }
namespace tensor { enum : uint8_t { kDims = 1, kDType, kSegment, kFloats, kInt32s, kInt64s = 7, kName, kRaw, kDoubles, kExternal = 13, kLocation }; }
// clang-format on

/// The field that holds each alternative of `Attribute`. Its `AttributeType` is one less.
inline constexpr uint8_t kAttributeFields[] = {
    attribute::kInt,   attribute::kFloat, attribute::kText,   attribute::kTensor,
    attribute::kGraph, attribute::kInts,  attribute::kFloats, attribute::kTexts};

}  // namespace sampan::model::field
