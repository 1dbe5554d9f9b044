#include "registry/tensor_value.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pbtxt/unknown_fields.h"

namespace opcompat {
namespace {

struct StoredElements {
  std::size_t width = 0;
  std::string bytes{};
};

// The low `bytes_each` bytes of each value; `per_element` of them make an element.
template <typename Values>
StoredElements Pack(const Values& values, std::size_t bytes_each, std::size_t per_element = 1) {
  StoredElements stored{.width = bytes_each * per_element};
  for (const auto& value : values)
    stored.bytes.append(reinterpret_cast<const char*>(&value), bytes_each);
  return stored;
}

std::optional<StoredElements> ListedNumbers(const pb::TensorProto& tensor) {
  switch (tensor.dtype()) {
    case pb::DT_FLOAT:
      return Pack(tensor.float_val(), 4);
    case pb::DT_DOUBLE:
      return Pack(tensor.double_val(), 8);
    case pb::DT_COMPLEX64:
      return Pack(tensor.scomplex_val(), 4, 2);
    case pb::DT_COMPLEX128:
      return Pack(tensor.dcomplex_val(), 8, 2);
    case pb::DT_HALF:
    case pb::DT_BFLOAT16:
      return Pack(tensor.half_val(), 2);
    case pb::DT_BOOL:
      return Pack(tensor.bool_val(), 1);
    case pb::DT_INT8:
    case pb::DT_UINT8:
    case pb::DT_QINT8:
    case pb::DT_QUINT8:
    case pb::DT_INT4:
    case pb::DT_UINT4:
      return Pack(tensor.int_val(), 1);
    case pb::DT_INT16:
    case pb::DT_UINT16:
    case pb::DT_QINT16:
    case pb::DT_QUINT16:
      return Pack(tensor.int_val(), 2);
    case pb::DT_INT32:
    case pb::DT_QINT32:
      return Pack(tensor.int_val(), 4);
    case pb::DT_UINT32:
      return Pack(tensor.uint32_val(), 4);
    case pb::DT_INT64:
      return Pack(tensor.int64_val(), 8);
    case pb::DT_UINT64:
      return Pack(tensor.uint64_val(), 8);
    case pb::DT_FLOAT8_E5M2:
    case pb::DT_FLOAT8_E4M3FN:
      return Pack(tensor.float8_val(), 1);
    default:
      return std::nullopt;
  }
}

std::vector<std::int64_t> DimsOf(const pb::TensorProto& tensor) {
  std::vector<std::int64_t> dims;
  for (const auto& dim : tensor.tensor_shape().dim()) dims.push_back(dim.size());
  return dims;
}

// The elements up to the one that repeats to the end, so that a huge shape costs nothing.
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

}  // namespace opcompat
