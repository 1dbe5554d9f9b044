#include "kernels/judge/numbers.h"
#include "kernels/kernels.h"
#include "support/real_runtime.h"
#include "verify/fixtures.h"
#include "verify/real/baseline_backend.h"

namespace opcompat {
namespace {

// Returns the reference kernels, with each result of an op moved by that op's number of ULP.
PlantedBackend MovedByUlps(const std::map<std::string, int>& ulps) {
  return PlantedBackend([=](const OpCall& call, const auto& run) {
    Outcome outcome = run(call);
    for (Tensor& output : outcome.outputs) {
      for (std::int64_t n = 0; n < output.size(); ++n) {
        const long double value = judge::Load(output, n).real();
        if (value >= 1 && value < 1.5)
          judge::Store(output, n, value + ulps.at(call.node.op->name()) * 0x1p-23L);
      }
    }
    return outcome;
  });
}

TEST_CASE("baseline: changed results are ranked by size, and those within the bound are minor") {
  PlantedBackend before = MovedByUlps({{"Cosh", 1}, {"Exp", 100}, {"Sqrt", 5000}});
  ReferenceBackend now;
  const Findings findings = Verify(SomeOps({"Cosh", "Exp", "Sqrt"}), now,
                                   {.selection = OnlyDtypes({pb::DT_FLOAT}), .baseline = &before})
                                .findings;
  REQUIRE(findings.size() == 3);
  CHECK(findings[0].op == "Sqrt");
  CHECK_CONTAINS(findings[0].message, "by up to 5e+03 ULP");
  CHECK(findings[1].op == "Exp");
  CHECK_FALSE(findings[1].is_minor);
  CHECK(findings[2].op == "Cosh");
  CHECK(findings[2].is_minor);
}

TEST_CASE("baseline: a call that needs an attr which the baseline lacks is not compared") {
  SKIP_WITHOUT_RUNTIME();
  BaselineBackend baseline({.library = RealRuntime()}, Mode::kPlain);
  const Registry newer = SomeOps({"Neg"}, [](pb::OpDef& op) {
    pb::AttrDef& attr = *op.add_attr();
    attr.set_name("twice");
    attr.set_type("bool");
    *attr.mutable_default_value() = BoolAttr(false);
  });
  const auto run = [&](bool twice) {
    return baseline.Run(MakeCall(*newer.Get("Neg").def, {{"twice", BoolAttr(twice)}},
                                 {Tensor::Of<float>(pb::DT_FLOAT, {}, {2})}));
  };
  CHECK(run(false).outputs == std::vector{Tensor::Of<float>(pb::DT_FLOAT, {}, {-2})});
  CHECK(run(true).kind == Outcome::Kind::kNoKernel);
}

TEST_CASE("baseline: a meaningless dtype that the baseline allows too is pre-existing") {
  SKIP_WITHOUT_RUNTIME();
  BaselineBackend baseline({.library = RealRuntime()}, Mode::kPlain);
  ReferenceBackend now;
  const VerifyOptions options{.selection = OnlyDtypes({pb::DT_COMPLEX64}), .baseline = &baseline};
  CHECK(KeysOf(Verify(SomeOps({"FloorDiv"}), now, options)) ==
        std::vector<std::string>{"warning dtype-undefined FloorDiv (pre-existing)"});
}

}  // namespace
}  // namespace opcompat
