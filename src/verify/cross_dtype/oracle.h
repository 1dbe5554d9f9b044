#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "verify/compare/case_run.h"

namespace opcompat::cross_dtype {

// Another way to get the result of a call from the op's own kernels.
struct Oracle {
  // Nothing if they refuse it.
  std::function<std::optional<std::vector<Tensor>>(const OpCall&)> run{};
  // How a report labels its results, such as "in double".
  std::string label{};
  // Each result depends on one element of each input, so its error is measured against its own
  // size. Otherwise it is measured against the largest result of its tensor.
  bool is_elementwise = false;
  // The node that it runs, where that is not the call's own.
  std::optional<OpNode> node{};
};

// The same values in the dtypes of `other`, which has `dtype` for the attr under test.
Oracle InOtherDtype(const OpNode& other, pb::DataType dtype, bool is_elementwise, Backend& backend);

// For a call of vectors and scalars: one call for each place in the vectors.
Oracle OneAtATime(Backend& backend);

// Gives the magnitudes of another backend's inexact outputs.
class MagnitudeBackend : public Backend {
 public:
  explicit MagnitudeBackend(Backend& backend) : backend_(backend) {}
  Outcome Run(const OpCall& call) override;

 private:
  Backend& backend_;
};

// Compares the result of `call` with the oracle's. A result may differ by as much as rounding the
// inputs would move it, so an ill-conditioned problem is no fault. Nor is a refusal.
CaseRun CompareWithOracle(const OpCall& call, const Oracle& oracle, Backend& backend,
                          Backend* baseline);

}  // namespace opcompat::cross_dtype
