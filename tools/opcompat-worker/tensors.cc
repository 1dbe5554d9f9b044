#include "tensors.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <string_view>
#include <vector>

namespace opcompat::worker {
namespace {

// TensorFlow copies data that is less aligned than its widest vectors.
void* AllocateAligned(std::size_t size) {
  constexpr std::size_t kAlignment = 64;
  void* data = std::aligned_alloc(kAlignment, (size / kAlignment + 1) * kAlignment);
  if (data == nullptr) throw Failure{wire::kDeclined, "there is no memory for an input"};
  return data;
}

void FreeBytes(void* data, std::size_t /*size*/, void* /*argument*/) { std::free(data); }

void FreeStrings(void* data, std::size_t size, void* api) {
  for (tf::String& element : std::span(static_cast<tf::String*>(data), size / sizeof(tf::String))) {
    static_cast<const CApi*>(api)->StringDealloc(&element);
  }
  std::free(data);
}

void WriteWithinLimit(std::string_view bytes, wire::Writer& reply) {
  // The margin leaves room for the numbers that are written before the next byte string.
  constexpr std::size_t kMargin = 4096;
  if (reply.body_size() + bytes.size() + kMargin > wire::kMaxBodyBytes) {
    throw Failure{wire::kDeclined, "the outputs are too large to pass"};
  }
  reply.Bytes(bytes);
}

}  // namespace

Owned<tf::Tensor> ReadTensor(const CApi& api, wire::Reader& request) {
  const auto dtype = static_cast<int>(request.Number());
  const std::vector<std::int64_t> shape = request.Numbers();
  void* data = nullptr;
  std::size_t size = 0;
  if (dtype == tf::kStringDtype) {
    const std::size_t count = request.Count();
    size = count * sizeof(tf::String);
    data = AllocateAligned(size);
    for (tf::String& element : std::span(static_cast<tf::String*>(data), count)) {
      const std::string_view bytes = request.Bytes();
      api.StringInit(&element);
      api.StringCopy(&element, bytes.data(), bytes.size());
    }
  } else {
    const std::string_view bytes = request.Bytes();
    size = bytes.size();
    data = AllocateAligned(size);
    bytes.copy(static_cast<char*>(data), size);
  }
  // The library would abort on a dtype that is newer than it.
  if (dtype != tf::kStringDtype && api.DataTypeSize(dtype) == 0) {
    std::free(data);
    throw Failure{wire::kDeclined, "the library does not know the dtype of an input"};
  }
  tf::Tensor* tensor =
      api.NewTensor(dtype, shape.data(), static_cast<int>(shape.size()), data, size,
                    dtype == tf::kStringDtype ? FreeStrings : FreeBytes, const_cast<CApi*>(&api));
  if (tensor == nullptr) throw Failure{wire::kDeclined, "the library refuses an input tensor"};
  return {tensor, api.DeleteTensor};
}

void WriteTensor(const CApi& api, const tf::Tensor* tensor, wire::Writer& reply) {
  if (tensor == nullptr) throw Failure{wire::kDeclined, "an output was left unset"};
  const int dtype = api.TensorType(tensor);
  const int rank = api.NumDims(tensor);
  reply.Number(dtype).Number(rank);
  std::size_t count = 1;
  for (int axis = 0; axis < rank; ++axis) {
    reply.Number(api.Dim(tensor, axis));
    count *= static_cast<std::size_t>(api.Dim(tensor, axis));
  }

  // An empty tensor may have no buffer to ask about.
  const void* data = count == 0 ? nullptr : api.TensorData(tensor);
  if (dtype == tf::kStringDtype) {
    reply.Count(count);
    for (const tf::String& element : std::span(static_cast<const tf::String*>(data), count)) {
      WriteWithinLimit({api.StringGetDataPointer(&element), api.StringGetSize(&element)}, reply);
    }
    return;
  }
  const std::size_t element_size = api.DataTypeSize(dtype);
  if (element_size == 0) throw Failure{wire::kDeclined, "an output holds no plain data"};
  const std::size_t size =
      count == 0 ? 0 : std::min(count * element_size, api.TensorByteSize(tensor));
  WriteWithinLimit({static_cast<const char*>(data), size}, reply);
}

}  // namespace opcompat::worker
