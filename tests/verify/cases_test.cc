#include "verify/inputs/cases.h"

#include "base/text.h"
#include "kernels/kernels.h"
#include "support/catch.h"
#include "verify/fixtures.h"
#include "verify/generated/plan.h"

namespace opcompat {

TEST_CASE("every op with a kernel has cases, and none is dropped as mistyped") {
  const ReferenceBackend kernels;
  for (const std::string& name : KernelOps()) {
    INFO(name);
    const OpEntry* op = BundledOps().Find(name);
    REQUIRE(op != nullptr);
    const Plan plan = PlanFor(*op, kernels, {});
    REQUIRE(!plan.jobs.empty());
    const OpNode& node = plan.jobs.front().node;
    CHECK(!inputs::MakeCases(name, node, 0).empty());
    CHECK(Join(inputs::FindMisfits(name, node), "; ") == "");
  }
}

TEST_CASE("a case that needs an attr which the signature lacks is listed as a misfit") {
  const Registry old =
      SomeOps({"LeakyRelu"}, [](pb::OpDef& op) { AttrOf(op, "alpha").set_name("slope"); });
  const Plan plan = PlanFor(old.ops().front(), ReferenceBackend(), {});
  CHECK_CONTAINS(Join(inputs::FindMisfits("LeakyRelu", plan.jobs.at(0).node), "; "), "alpha = ");
}

}  // namespace opcompat
