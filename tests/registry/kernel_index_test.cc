#include "registry/kernel_index.h"

#include "pbtxt/text_reader.h"
#include "support/catch.h"

namespace opcompat {

TEST_CASE("a kernel index answers by device, attr and dtype") {
  pb::KernelList list;
  ParseText(R"(
      kernel { op: "A" device_type: "CPU"
               constraint { name: "T" allowed_values { list { type: DT_FLOAT } } } }
      kernel { op: "A" device_type: "CPU" label: "slow" }
      kernel { op: "B" device_type: "DEFAULT" })",
            "kernels.pbtxt", list);
  const KernelIndex kernels(KernelEntriesOf(list, "kernels.pbtxt"));

  CHECK(kernels.HasKernel("A", "CPU", "T", pb::DT_FLOAT));
  CHECK(kernels.HasKernel("A", "CPU", "Unconstrained", pb::DT_HALF));
  CHECK_FALSE(kernels.HasKernel("A", "CPU", "T", pb::DT_HALF));
  CHECK_FALSE(kernels.HasKernel("A", "GPU"));
  CHECK(kernels.HasKernel("B", "GPU"));
  CHECK_FALSE(kernels.HasKernel("B", "XLA_CPU_JIT"));
  CHECK_FALSE(kernels.HasKernel("C", "CPU"));
}

}  // namespace opcompat
