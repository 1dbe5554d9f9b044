#include <cstdint>
#include <string>

#include "tensorflow/core/framework/op_kernel.h"
#include "tensorflow/core/framework/register_types.h"

namespace signal_ops {

using tensorflow::OpKernel;
using tensorflow::OpKernelConstruction;
using tensorflow::OpKernelContext;
using tensorflow::Tensor;

template <typename T>
class MovingAverage : public OpKernel {
 public:
  explicit MovingAverage(OpKernelConstruction* context) : OpKernel(context) {
    OP_REQUIRES_OK(context, context->GetAttr("window", &window_));
    OP_REQUIRES_OK(context, context->GetAttr("edge", &edge_));
  }

  void Compute(OpKernelContext* context) override {
    const auto samples = context->input(0).flat<T>();
    Tensor* averages = nullptr;
    OP_REQUIRES_OK(context, context->allocate_output(0, context->input(0).shape(), &averages));
    for (int64_t end = 0; end < samples.size(); ++end) {
      const T padding = edge_ == "repeat" ? samples(0) : T(0);
      T sum = 0;
      for (int64_t at = end - window_ + 1; at <= end; ++at) sum += at < 0 ? padding : samples(at);
      averages->flat<T>()(end) = sum / window_;
    }
  }

 private:
  int64_t window_ = 0;
  std::string edge_;
};

template <typename T>
class ZeroCrossings : public OpKernel {
 public:
  using OpKernel::OpKernel;

  void Compute(OpKernelContext* context) override {
    const auto samples = context->input(0).flat<T>();
    int64_t crossings = 0;
    for (int64_t at = 1; at < samples.size(); ++at) {
      crossings += (samples(at - 1) < 0) != (samples(at) < 0);
    }
    Tensor* count = nullptr;
    OP_REQUIRES_OK(context, context->allocate_output(0, {}, &count));
    count->scalar<int64_t>()() = crossings;
  }
};

#define REGISTER_CPU(T)                                                                   \
  REGISTER_KERNEL_BUILDER(                                                                \
      Name("Signal>MovingAverage").Device(tensorflow::DEVICE_CPU).TypeConstraint<T>("T"), \
      MovingAverage<T>);                                                                  \
  REGISTER_KERNEL_BUILDER(                                                                \
      Name("Signal>ZeroCrossings").Device(tensorflow::DEVICE_CPU).TypeConstraint<T>("T"), \
      ZeroCrossings<T>);

TF_CALL_float(REGISTER_CPU);
TF_CALL_double(REGISTER_CPU);
REGISTER_KERNEL_BUILDER(
    Name("Signal>ZeroCrossings").Device(tensorflow::DEVICE_CPU).TypeConstraint<int16_t>("T"),
    ZeroCrossings<int16_t>);

#if SIGNAL_WITH_CUDA
// Counts on the host, so that a graph that is placed on a GPU still runs.
REGISTER_KERNEL_BUILDER(Name("Signal>ZeroCrossings")
                            .Device(tensorflow::DEVICE_GPU)
                            .HostMemory("samples")
                            .HostMemory("count")
                            .TypeConstraint<float>("T"),
                        ZeroCrossings<float>);
#endif

}  // namespace signal_ops
