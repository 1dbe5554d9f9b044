#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// The part of TensorFlow's C API that the worker uses.
namespace opcompat::worker {

// Why a request has no answer: a status of the protocol, and a message.
struct Failure {
  std::int64_t status = 0;
  std::string message{};
};

namespace tf {

struct Status;
struct Library;
struct Tensor;
struct ContextOptions;
struct Context;
struct Op;
struct Handle;

struct Buffer {
  const char* data;
  std::size_t length;
};

// One element of a string tensor.
struct String {
  std::uint64_t opaque[3];
};

inline constexpr int kStringDtype = 7;

using Deallocator = void(void* data, std::size_t size, void* argument);

}  // namespace tf

// Loads a library for the life of the process. Throws Failure if it is not TensorFlow.
class CApi {
  // Converts to a pointer to any function.
  struct Symbol {
    void* address;

    template <typename Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };

  Symbol Find(const char* name) const;

  void* library_;

 public:
  explicit CApi(const std::string& path);

  // clang-format off
  tf::Buffer* (*GetAllOpList)() = Find("TF_GetAllOpList");
  tf::Buffer* (*GetAllRegisteredKernels)(tf::Status*) = Find("TF_GetAllRegisteredKernels");
  void (*DeleteBuffer)(tf::Buffer*) = Find("TF_DeleteBuffer");
  const char* (*Version)() = Find("TF_Version");
  tf::Library* (*LoadLibrary)(const char* path, tf::Status*) = Find("TF_LoadLibrary");

  tf::Status* (*NewStatus)() = Find("TF_NewStatus");
  void (*SetStatus)(tf::Status*, int code, const char* message) = Find("TF_SetStatus");
  int (*GetCode)(const tf::Status*) = Find("TF_GetCode");
  const char* (*Message)(const tf::Status*) = Find("TF_Message");

  tf::Tensor* (*NewTensor)(int dtype, const std::int64_t* shape, int rank, void* data,
                           std::size_t size, tf::Deallocator*, void*) = Find("TF_NewTensor");
  void (*DeleteTensor)(tf::Tensor*) = Find("TF_DeleteTensor");
  int (*TensorType)(const tf::Tensor*) = Find("TF_TensorType");
  int (*NumDims)(const tf::Tensor*) = Find("TF_NumDims");
  std::int64_t (*Dim)(const tf::Tensor*, int axis) = Find("TF_Dim");
  std::int64_t (*TensorElementCount)(const tf::Tensor*) = Find("TF_TensorElementCount");
  std::size_t (*TensorByteSize)(const tf::Tensor*) = Find("TF_TensorByteSize");
  void* (*TensorData)(const tf::Tensor*) = Find("TF_TensorData");
  std::size_t (*DataTypeSize)(int dtype) = Find("TF_DataTypeSize");

  void (*StringInit)(tf::String*) = Find("TF_StringInit");
  void (*StringCopy)(tf::String*, const char* data, std::size_t size) = Find("TF_StringCopy");
  const char* (*StringGetDataPointer)(const tf::String*) = Find("TF_StringGetDataPointer");
  std::size_t (*StringGetSize)(const tf::String*) = Find("TF_StringGetSize");
  void (*StringDealloc)(tf::String*) = Find("TF_StringDealloc");

  tf::ContextOptions* (*NewContextOptions)() = Find("TFE_NewContextOptions");
  void (*ContextOptionsSetConfig)(tf::ContextOptions*, const void* proto, std::size_t size,
                                  tf::Status*) = Find("TFE_ContextOptionsSetConfig");
  tf::Context* (*NewContext)(const tf::ContextOptions*, tf::Status*) = Find("TFE_NewContext");
  void (*ContextClearCaches)(tf::Context*) = Find("TFE_ContextClearCaches");

  tf::Handle* (*NewTensorHandle)(const tf::Tensor*, tf::Status*) = Find("TFE_NewTensorHandle");
  void (*DeleteTensorHandle)(tf::Handle*) = Find("TFE_DeleteTensorHandle");
  tf::Tensor* (*TensorHandleResolve)(tf::Handle*, tf::Status*) = Find("TFE_TensorHandleResolve");

  tf::Op* (*NewOp)(tf::Context*, const char* name, tf::Status*) = Find("TFE_NewOp");
  void (*DeleteOp)(tf::Op*) = Find("TFE_DeleteOp");
  void (*OpSetDevice)(tf::Op*, const char* name, tf::Status*) = Find("TFE_OpSetDevice");
  void (*OpSetAttrValueProto)(const tf::Op*, const char* name, const void* proto, std::size_t size,
                              tf::Status*) = Find("TFE_OpSetAttrValueProto");
  void (*OpAddInput)(tf::Op*, tf::Handle*, tf::Status*) = Find("TFE_OpAddInput");
  void (*Execute)(tf::Op*, tf::Handle** outputs, int* count, tf::Status*) = Find("TFE_Execute");
  // clang-format on
};

}  // namespace opcompat::worker
