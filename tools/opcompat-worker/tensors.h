#pragma once

#include "c_api.h"
#include "runtime/wire.h"

// Converts tensors between the worker's protocol and TensorFlow's C API.
namespace opcompat::worker {

// `api` must outlive the tensor.
Owned<tf::Tensor> ReadTensor(const CApi& api, wire::Reader& request);

// Throws Failure if the tensor holds no plain data, or would make the reply too large.
void WriteTensor(const CApi& api, const tf::Tensor* tensor, wire::Writer& reply);

}  // namespace opcompat::worker
