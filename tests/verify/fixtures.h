#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "verify/recorded.h"
#include "verify/verify.h"

namespace opcompat {

// data/ops.pbtxt.
const Registry& BundledOps();

// The ops of the table. To test only some, set OPCOMPAT_TEST_OPS to their names or globs, with
// spaces between them.
std::vector<std::string> OpsToTest();

// Those ops of it, after `edit`.
Registry SomeOps(const std::vector<std::string>& names,
                 const std::function<void(pb::OpDef&)>& edit = {});

pb::AttrDef& AttrOf(pb::OpDef& op, std::string_view name);

// The reference kernels, with a fault: `tamper` may change the call before and the outcome after.
class PlantedBackend : public ReferenceBackend {
 public:
  using Tamper =
      std::function<Outcome(OpCall call, const std::function<Outcome(const OpCall&)>& run)>;

  explicit PlantedBackend(Tamper tamper) : tamper_(std::move(tamper)) {}

  Outcome Run(const OpCall& call) override {
    return tamper_(call, [this](const OpCall& changed) { return ReferenceBackend::Run(changed); });
  }

 private:
  Tamper tamper_;
};

// Replaces each element of a unary op's output by `result(input, right output)`.
PlantedBackend WithUnaryFault(const std::function<long double(long double, long double)>& result);

struct Replay {
  Verification verification;
  CaseTally tally;
};

Replay ReplayOn(Backend& backend, const std::vector<RecordedCase>& cases, const Registry& registry,
                const VerifyOptions& options = {});

Selection OnlyDtypes(std::set<pb::DataType> dtypes);

// "<severity> <rule> <op>" for each finding, with " (pre-existing)" where it is.
std::vector<std::string> KeysOf(const Verification& verification);

// "message; label value; label value", for a finding and its details.
std::string TextOf(const Finding& finding);

// Throws if there is none.
const Cell& CellOf(const Verification& verification, std::string_view op, pb::DataType dtype);

}  // namespace opcompat
