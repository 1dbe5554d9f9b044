#include "src/ops/common.h"
#include "tensorflow/core/framework/common_shape_fns.h"
#include "tensorflow/core/framework/op.h"

namespace signal_ops {

REGISTER_OP("Signal>MovingAverage")
    .Input("samples: T")
    .Output("averages: T")
    .Attr("T: " SIGNAL_FLOAT_TYPES)
    .Attr("window: int >= 1 = 3")
    .Attr(kEdgeAttr)
    .SetShapeFn(tensorflow::shape_inference::UnchangedShape)
    .Doc(R"doc(
Averages each sample with those before it.

window: How many samples make one average.
edge: What stands in for the samples before the first.
)doc");

REGISTER_OP("Signal>ZeroCrossings")
    .Input("samples: T")
    .Output("count: int64")
    .Attr("T: {float, double, int16}")
    .SetShapeFn([](tensorflow::shape_inference::InferenceContext* context) {
      context->set_output(0, context->Scalar());
      return absl::OkStatus();
    });

}  // namespace signal_ops
