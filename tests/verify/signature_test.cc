#include "support/catch.h"
#include "verify/fixtures.h"

namespace opcompat {
namespace {

using Lines = std::vector<std::string>;

Verification VerifyOwn(const Registry& registry, VerifyOptions options = {}) {
  ReferenceBackend backend;
  options.is_strict = true;
  if (!options.selection) options.selection = OnlyDtypes({pb::DT_FLOAT, pb::DT_STRING});
  return Verify(registry, backend, options);
}

Registry Allowing(const std::string& op, pb::DataType dtype) {
  return SomeOps({op}, [=](pb::OpDef& def) {
    AttrOf(def, "T").mutable_allowed_values()->mutable_list()->add_type(dtype);
  });
}

Registry WithDefault(const std::string& op, const char* attr, const pb::AttrValue& value) {
  return SomeOps({op}, [&](pb::OpDef& def) { *AttrOf(def, attr).mutable_default_value() = value; });
}

Registry WithoutAttr(const std::string& op, const std::string& attr) {
  return SomeOps({op}, [&](pb::OpDef& def) {
    def.mutable_attr()->erase(std::ranges::find(def.attr(), attr, &pb::AttrDef::name));
  });
}

Verification VerifyAgainst(const Registry& today, const Registry& earlier) {
  const History history(earlier);
  return VerifyOwn(today, {.history = &history});
}

TEST_CASE("a meaningless dtype is an error where it is new, and a warning where it is not") {
  const Registry before = SomeOps({"Sqrt"}), after = Allowing("Sqrt", pb::DT_STRING);
  const Verification added = VerifyOwn(after, {.before = &before});
  CHECK(KeysOf(added) == Lines{"error dtype-undefined Sqrt"});
  CHECK(CellOf(added, "Sqrt", pb::DT_STRING).status == CellStatus::kUntested);
  CHECK_FALSE(CellOf(added, "Sqrt", pb::DT_STRING).reason.empty());
  CHECK(KeysOf(VerifyOwn(after, {.before = &after})) == Lines{"warning dtype-undefined Sqrt"});
  CHECK(KeysOf(VerifyOwn(Allowing("Less", pb::DT_COMPLEX64),
                         {.selection = OnlyDtypes({pb::DT_COMPLEX64})})) ==
        Lines{"warning dtype-undefined Less"});
}

TEST_CASE("a meaningless dtype is silent on an attr that allows any") {
  const Verification verification = VerifyOwn(SomeOps({"InplaceSub"}));
  CHECK(verification.findings.empty());
  CHECK(CellOf(verification, "InplaceSub", pb::DT_STRING).status == CellStatus::kUntested);
}

TEST_CASE("an op with no reference is untested, and says why") {
  const Verification verification = VerifyOwn(SomeOps({"StatelessShuffle", "RandomUniform"}));
  CHECK(CellOf(verification, "StatelessShuffle", pb::DT_FLOAT).status == CellStatus::kUntested);
  CHECK_CONTAINS(CellOf(verification, "StatelessShuffle", pb::DT_FLOAT).reason,
                 "no reference kernel");
  CHECK_CONTAINS(CellOf(verification, "RandomUniform", pb::DT_FLOAT).reason, "stateful");
}

TEST_CASE("an op whose inputs are not the reference's does not pass") {
  const Verification verification =
      VerifyOwn(SomeOps({"Cos"}, [](pb::OpDef& op) { *op.add_input_arg() = op.input_arg(0); }));
  CHECK(CellOf(verification, "Cos", pb::DT_FLOAT).status != CellStatus::kPass);
}

TEST_CASE("an output of another dtype than the op computes is a finding") {
  const Registry registry =
      SomeOps({"Less"}, [](pb::OpDef& op) { op.mutable_output_arg(0)->set_type(pb::DT_FLOAT); });
  const Verification verification = VerifyOwn(registry);
  REQUIRE(KeysOf(verification) == Lines{"error output-mismatch Less"});
  CHECK_CONTAINS(TextOf(verification.findings[0]), "got bool; declared float");
}

TEST_CASE("a further output, or a comparison's of type T, is a finding too") {
  const Registry further = SomeOps({"Sqrt"}, [](pb::OpDef& op) {
    *op.add_output_arg() = op.output_arg(0);
    op.mutable_output_arg(1)->set_name("more");
  });
  CHECK(KeysOf(VerifyOwn(further)) == Lines{"error output-mismatch Sqrt"});
  const Registry typed = SomeOps({"Less"}, [](pb::OpDef& op) {
    op.mutable_output_arg(0)->clear_type();
    op.mutable_output_arg(0)->set_type_attr("T");
  });
  CHECK(KeysOf(VerifyOwn(typed)) == Lines{"error output-mismatch Less"});
}

TEST_CASE("a matrix product does not commute") {
  CHECK(KeysOf(VerifyOwn(SomeOps({"MatMul"}, [](pb::OpDef& op) {
          op.set_is_commutative(true);
        }))) == Lines{"error claim-false MatMul"});
}

TEST_CASE("a changed default of a mask is caught in any of its first bits") {
  const char* mask = GENERATE("begin_mask", "end_mask", "new_axis_mask", "shrink_axis_mask");
  CHECK(KeysOf(VerifyAgainst(WithDefault("StridedSlice", mask, IntAttr(16)),
                             SomeOps({"StridedSlice"}))) ==
        Lines{"error old-graph-differs StridedSlice"});
}

TEST_CASE("is_commutative is tried in each dtype") {
  const Verification verification = VerifyOwn(
      SomeOps({"Add", "Maximum", "Sub"}, [](pb::OpDef& op) { op.set_is_commutative(true); }));
  CHECK(KeysOf(verification) == Lines{"error claim-false Add", "error claim-false Sub"});
  CHECK(CellOf(verification, "Add", pb::DT_FLOAT).status == CellStatus::kPass);
  CHECK(CellOf(verification, "Add", pb::DT_STRING).status == CellStatus::kFail);
}

TEST_CASE("is_aggregate needs grouping not to matter, and an output like the inputs") {
  const Registry registry = SomeOps({"AddN", "Equal", "Mul", "SquaredDifference"},
                                    [](pb::OpDef& op) { op.set_is_aggregate(true); });
  CHECK(KeysOf(VerifyOwn(registry)) ==
        Lines{"error claim-false Equal", "error claim-false SquaredDifference"});
}

TEST_CASE("a changed default is caught if it alters results") {
  const Verification changed =
      VerifyAgainst(WithDefault("LeakyRelu", "alpha", FloatAttr(0.3F)), SomeOps({"LeakyRelu"}));
  REQUIRE(KeysOf(changed) == Lines{"error old-graph-differs LeakyRelu"});
  CHECK(changed.findings[0].subject == "alpha");
  CHECK_FALSE(changed.findings[0].backward);
  CHECK(KeysOf(VerifyAgainst(WithDefault("MatMul", "transpose_a", BoolAttr(true)),
                             SomeOps({"MatMul"}))) == Lines{"error old-graph-differs MatMul"});
  CHECK(KeysOf(VerifyAgainst(WithDefault("Conv2D", "use_cudnn_on_gpu", BoolAttr(false)),
                             SomeOps({"Conv2D"})))
            .empty());
}

TEST_CASE("a new attr is caught if its default is not what the op did before") {
  const Registry earlier = WithoutAttr("ResizeBilinear", "half_pixel_centers");
  CHECK(KeysOf(VerifyAgainst(SomeOps({"ResizeBilinear"}), earlier)).empty());
  CHECK(KeysOf(VerifyAgainst(WithDefault("ResizeBilinear", "half_pixel_centers", BoolAttr(true)),
                             earlier)) == Lines{"error old-graph-differs ResizeBilinear"});
}

TEST_CASE("a successor must agree with its predecessor") {
  const std::vector<std::string> family{"QuantizeAndDequantize", "QuantizeAndDequantizeV2",
                                        "QuantizeAndDequantizeV3"};
  CHECK(KeysOf(VerifyOwn(SomeOps(family))).empty());
  const Registry narrowed = SomeOps(family, [&](pb::OpDef& op) {
    if (op.name() == family[1])
      *AttrOf(op, "narrow_range").mutable_default_value() = BoolAttr(true);
  });
  CHECK(KeysOf(VerifyOwn(narrowed)) == Lines{"error successor-differs QuantizeAndDequantizeV2"});
}

TEST_CASE("a change selects its new dtypes, or all of an op whose signature moved") {
  const auto count = [](const Registry& before, const Registry& after) {
    return VerifyOwn(after, {.selection = ChangesSince(before, after)}).cells.size();
  };
  const Registry reordered = SomeOps({"Atan2"}, [](pb::OpDef& op) {
    AttrOf(op, "T").mutable_allowed_values()->mutable_list()->mutable_type()->SwapElements(0, 1);
  });
  CHECK(count(SomeOps({"Atan2"}), reordered) == 0);
  CHECK(count(SomeOps({"Maximum"}), Allowing("Maximum", pb::DT_QINT8)) == 1);
  CHECK(count(SomeOps({"Cos"}), SomeOps({"Atan2", "Cos"})) == 4);
  CHECK(count(SomeOps({"LRN"}), WithDefault("LRN", "beta", FloatAttr(1))) == 3);
}

}  // namespace
}  // namespace opcompat
