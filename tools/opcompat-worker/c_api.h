#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

// The part of TensorFlow's C API that the worker uses.
namespace opcompat::worker {

// Why a request has no answer: a status of the protocol, and a message.
struct Failure {
  std::int64_t status = 0;
  std::string message{};
};

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

namespace tf {

struct Status;
struct Library;
struct Tensor;
struct DeviceList;
struct ContextOptions;
struct Context;
struct Op;
struct Handle;
struct Graph;
struct Node;
struct ImportOptions;
struct SessionOptions;
struct Session;

struct Buffer {
  const char* data;
  std::size_t length;
  void (*deallocator)(void*, std::size_t);
};

// One output of a node.
struct Output {
  Node* node;
  int index;
};

// One element of a string tensor.
struct String {
  std::uint64_t opaque[3];
};

inline constexpr int kStringDtype = 7, kInt64Dtype = 9;

using Deallocator = void(void* data, std::size_t size, void* argument);

}  // namespace tf

// Loads a library for the life of the process. Throws Failure if it is not TensorFlow.
//
// A function is looked up when it is first used, so an old library is refused only for what it
// really lacks.
class CApi {
  struct Symbol {
    void* library;
    const char* name;

    // Throws Failure if the library does not export it.
    void* Address() const;
  };

  template <typename Signature>
  class Function {
   public:
    Function(Symbol symbol) : symbol_(symbol) {}

    operator Signature*() const {
      if (address_ == nullptr) address_ = reinterpret_cast<Signature*>(symbol_.Address());
      return address_;
    }

   private:
    Symbol symbol_;
    mutable Signature* address_ = nullptr;
  };

  Symbol Find(const char* name) const { return {library_, name}; }

  void* library_;

 public:
  explicit CApi(const std::string& path);

  // The status to pass to any function that takes one.
  tf::Status* status() const { return status_; }
  // Throws Failure if the last function that took the status failed.
  void CheckStatus() const;

  // clang-format off
  Function<const char*()> Version = Find("TF_Version");
  Function<tf::Buffer*()> GetAllOpList = Find("TF_GetAllOpList");
  Function<tf::Buffer*(tf::Status*)> GetAllRegisteredKernels = Find("TF_GetAllRegisteredKernels");
  Function<tf::Buffer*()> NewBuffer = Find("TF_NewBuffer");
  Function<void(tf::Buffer*)> DeleteBuffer = Find("TF_DeleteBuffer");
  Function<tf::Library*(const char* path, tf::Status*)> LoadLibrary = Find("TF_LoadLibrary");
  Function<tf::Library*(const char* path, tf::Status*)>
      LoadPluggableDeviceLibrary = Find("TF_LoadPluggableDeviceLibrary");

  Function<tf::Status*()> NewStatus = Find("TF_NewStatus");
  Function<void(tf::Status*, int code, const char* message)> SetStatus = Find("TF_SetStatus");
  Function<int(const tf::Status*)> GetCode = Find("TF_GetCode");
  Function<const char*(const tf::Status*)> Message = Find("TF_Message");

  Function<tf::Tensor*(int dtype, const std::int64_t* shape, int rank, void* data, std::size_t size,
                       tf::Deallocator*, void*)> NewTensor = Find("TF_NewTensor");
  Function<void(tf::Tensor*)> DeleteTensor = Find("TF_DeleteTensor");
  Function<int(const tf::Tensor*)> TensorType = Find("TF_TensorType");
  Function<int(const tf::Tensor*)> NumDims = Find("TF_NumDims");
  Function<std::int64_t(const tf::Tensor*, int axis)> Dim = Find("TF_Dim");
  Function<std::size_t(const tf::Tensor*)> TensorByteSize = Find("TF_TensorByteSize");
  Function<void*(const tf::Tensor*)> TensorData = Find("TF_TensorData");
  Function<std::size_t(int dtype)> DataTypeSize = Find("TF_DataTypeSize");

  Function<void(tf::String*)> StringInit = Find("TF_StringInit");
  Function<void(tf::String*, const char* data, std::size_t size)> StringCopy = Find("TF_StringCopy");
  Function<const char*(const tf::String*)> StringGetDataPointer = Find("TF_StringGetDataPointer");
  Function<std::size_t(const tf::String*)> StringGetSize = Find("TF_StringGetSize");
  Function<void(tf::String*)> StringDealloc = Find("TF_StringDealloc");

  Function<tf::ContextOptions*()> NewContextOptions = Find("TFE_NewContextOptions");
  Function<void(tf::ContextOptions*, const void* proto, std::size_t size, tf::Status*)>
      ContextOptionsSetConfig = Find("TFE_ContextOptionsSetConfig");
  Function<tf::Context*(const tf::ContextOptions*, tf::Status*)> NewContext = Find("TFE_NewContext");
  Function<void(tf::Context*)> ContextClearCaches = Find("TFE_ContextClearCaches");
  Function<unsigned char(tf::Context*, const char* name)>
      ContextHasFunction = Find("TFE_ContextHasFunction");
  Function<void(tf::Context*, const char* proto, std::size_t size, tf::Status*)>
      ContextAddFunctionDef = Find("TFE_ContextAddFunctionDef");

  Function<tf::DeviceList*(tf::Context*, tf::Status*)>
      ContextListDevices = Find("TFE_ContextListDevices");
  Function<void(tf::DeviceList*)> DeleteDeviceList = Find("TF_DeleteDeviceList");
  Function<int(const tf::DeviceList*)> DeviceListCount = Find("TF_DeviceListCount");
  Function<const char*(const tf::DeviceList*, int index, tf::Status*)>
      DeviceListName = Find("TF_DeviceListName");

  Function<tf::Handle*(const tf::Tensor*, tf::Status*)> NewTensorHandle = Find("TFE_NewTensorHandle");
  Function<void(tf::Handle*)> DeleteTensorHandle = Find("TFE_DeleteTensorHandle");
  Function<tf::Tensor*(tf::Handle*, tf::Status*)> TensorHandleResolve = Find("TFE_TensorHandleResolve");
  Function<const char*(tf::Handle*, tf::Status*)>
      TensorHandleDeviceName = Find("TFE_TensorHandleDeviceName");

  Function<tf::Op*(tf::Context*, const char* name, tf::Status*)> NewOp = Find("TFE_NewOp");
  Function<void(tf::Op*)> DeleteOp = Find("TFE_DeleteOp");
  Function<void(tf::Op*, const char* name, tf::Status*)> OpSetDevice = Find("TFE_OpSetDevice");
  Function<void(const tf::Op*, const char* name, const void* proto, std::size_t size, tf::Status*)>
      OpSetAttrValueProto = Find("TFE_OpSetAttrValueProto");
  Function<void(tf::Op*, tf::Handle*, tf::Status*)> OpAddInput = Find("TFE_OpAddInput");
  Function<void(tf::Op*, tf::Handle** outputs, int* count, tf::Status*)> Execute = Find("TFE_Execute");

  Function<tf::Graph*()> NewGraph = Find("TF_NewGraph");
  Function<void(tf::Graph*)> DeleteGraph = Find("TF_DeleteGraph");
  Function<void(tf::Graph*, tf::Buffer*, tf::Status*)> GraphVersions = Find("TF_GraphVersions");
  Function<tf::ImportOptions*()> NewImportOptions = Find("TF_NewImportGraphDefOptions");
  Function<void(tf::ImportOptions*)> DeleteImportOptions = Find("TF_DeleteImportGraphDefOptions");
  Function<void(tf::Graph*, const tf::Buffer*, const tf::ImportOptions*, tf::Status*)>
      GraphImportGraphDef = Find("TF_GraphImportGraphDef");
  Function<tf::Node*(tf::Graph*, const char* name)> GraphNodeByName = Find("TF_GraphOperationByName");
  Function<int(tf::Node*)> NodeNumOutputs = Find("TF_OperationNumOutputs");
  Function<int(tf::Graph*, tf::Output, tf::Status*)>
      GraphGetTensorNumDims = Find("TF_GraphGetTensorNumDims");
  Function<void(tf::Graph*, tf::Output, std::int64_t* sizes, int rank, tf::Status*)>
      GraphGetTensorShape = Find("TF_GraphGetTensorShape");

  Function<tf::SessionOptions*()> NewSessionOptions = Find("TF_NewSessionOptions");
  Function<void(tf::SessionOptions*)> DeleteSessionOptions = Find("TF_DeleteSessionOptions");
  Function<void(tf::SessionOptions*, const void* proto, std::size_t size, tf::Status*)>
      SetConfig = Find("TF_SetConfig");
  Function<tf::Session*(tf::Graph*, const tf::SessionOptions*, tf::Status*)>
      NewSession = Find("TF_NewSession");
  Function<void(tf::Session*, tf::Status*)> DeleteSession = Find("TF_DeleteSession");
  Function<void(tf::Session*, const tf::Buffer* options,
                const tf::Output* feeds, tf::Tensor* const* values, int feed_count,
                const tf::Output* fetches, tf::Tensor** results, int fetch_count,
                const tf::Node* const* targets, int target_count, tf::Buffer* metadata, tf::Status*)>
      SessionRun = Find("TF_SessionRun");
  // clang-format on

 private:
  tf::Status* status_ = nullptr;
};

}  // namespace opcompat::worker
