#include "registry/tensor_value.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pbtxt/unknown_fields.h"
#include "registry/dtype_table.h"

namespace opcompat {
namespace {

struct StoredElements {
  std::size_t width = 0;
  std::string bytes{};
};

// Keeps as many low bytes of each value as `dtype` has. A complex element is listed as two values.
template <typename Values>
StoredElements Pack(const Values& values, pb::DataType dtype) {
  StoredElements stored{.width = ElementSize(dtype)};
  for (const auto& value : values) {
    stored.bytes.append(reinterpret_cast<const char*>(&value),
                        std::min(sizeof value, ElementSize(RealDtype(dtype))));
  }
  return stored;
}

// Returns the elements that the tensor lists in the typed field of its dtype, such as float_val.
std::optional<StoredElements> ListedNumbers(const pb::TensorProto& tensor) {
  const DtypeRow* row = FindDtypeRow(tensor.dtype());
  if (row == nullptr) return std::nullopt;
  const auto pack = [&](const auto& values) { return Pack(values, tensor.dtype()); };
  // clang-format off
  switch (row->field) {
    case TensorField::kFloatVal: return pack(tensor.float_val());
    case TensorField::kDoubleVal: return pack(tensor.double_val());
    case TensorField::kHalfVal: return pack(tensor.half_val());
    case TensorField::kFloat8Val: return pack(tensor.float8_val());
    case TensorField::kScomplexVal: return pack(tensor.scomplex_val());
    case TensorField::kDcomplexVal: return pack(tensor.dcomplex_val());
    case TensorField::kIntVal: return pack(tensor.int_val());
    case TensorField::kInt64Val: return pack(tensor.int64_val());
    case TensorField::kUint32Val: return pack(tensor.uint32_val());
    case TensorField::kUint64Val: return pack(tensor.uint64_val());
    case TensorField::kBoolVal: return pack(tensor.bool_val());
    case TensorField::kStringVal:
    case TensorField::kNone: break;
  }
  // clang-format on
  return std::nullopt;
}

std::vector<std::int64_t> DimsOf(const pb::TensorProto& tensor) {
  std::vector<std::int64_t> dims;
  for (const auto& dim : tensor.tensor_shape().dim()) dims.push_back(dim.size());
  return dims;
}

// Returns the tensor's elements with any trailing run of equal elements reduced to one, so that a
// huge constant tensor is never expanded. Returns nullopt if the elements cannot be decoded.
std::optional<std::vector<std::string>> LeadingElements(const pb::TensorProto& tensor) {
  if (tensor.tensor_shape().unknown_rank() || !FindUnknownFields(tensor).empty()) return {};
  std::size_t count = 1;
  for (const std::int64_t dim : DimsOf(tensor)) {
    if (dim < 0 || __builtin_mul_overflow(count, dim, &count)) return {};
  }
  const std::string& content = tensor.tensor_content();
  std::vector<std::string> elements;
  if (tensor.dtype() == pb::DT_STRING && content.empty()) {
    elements.assign(tensor.string_val().begin(), tensor.string_val().end());
    if (elements.empty()) elements.emplace_back();
  } else if (std::optional<StoredElements> stored = ListedNumbers(tensor)) {
    const std::size_t width = stored->width;
    if (!content.empty()) {
      if (content.size() % width != 0 || content.size() / width != count) return {};
      stored->bytes = content;
    }
    if (stored->bytes.empty()) stored->bytes.resize(width);
    for (std::size_t at = 0; at < stored->bytes.size(); at += width) {
      elements.push_back(stored->bytes.substr(at, width));
    }
  } else {
    return {};
  }
  elements.resize(std::min(elements.size(), count));
  while (elements.size() > 1 && elements.back() == elements.end()[-2]) elements.pop_back();
  return elements;
}

}  // namespace

bool HaveEqualElements(const pb::TensorProto& a, const pb::TensorProto& b) {
  if (a.dtype() != b.dtype() || DimsOf(a) != DimsOf(b)) return false;
  const auto elements = LeadingElements(a);
  return elements && elements == LeadingElements(b);
}

std::optional<std::string> ElementBytes(const pb::TensorProto& tensor, std::size_t count) {
  const auto leading = tensor.dtype() == pb::DT_STRING ? std::nullopt : LeadingElements(tensor);
  if (!leading) return std::nullopt;
  std::string bytes;
  for (std::size_t i = 0; i < count && !leading->empty(); ++i) {
    bytes += (*leading)[std::min(i, leading->size() - 1)];
  }
  return bytes;
}

}  // namespace opcompat
