#include <algorithm>

#include "compat/three_way/compare_fork.h"
#include "compat/three_way/merge_op.h"
#include "compat/verdict.h"
#include "registry/op_def.h"
#include "support/catch.h"
#include "support/random_ops.h"

namespace opcompat {
namespace {

// Returns the merged signature, or else the first collision. A null base means that both add the
// op.
std::string MergeFieldsOfOp(const char* base, const std::string& ours, const std::string& theirs) {
  const auto parse = [](const std::string& fields) { return ParseOp("name: 'A' " + fields); };
  const pb::OpDef old_op = parse(base != nullptr ? base : ""), our_op = parse(ours),
                  their_op = parse(theirs);
  const auto describe = [&](const pb::OpDef& one, const pb::OpDef& other) {
    const MergedOp merged = MergeOp({base != nullptr ? &old_op : nullptr, &one, &other});
    return merged.collisions.empty() ? DescribeSignature(merged.op) : merged.collisions[0].message;
  };
  CHECK(describe(our_op, their_op) == describe(their_op, our_op));
  return describe(our_op, their_op);
}

std::string DtypesAttr(const std::string& dtypes) {
  return "attr { name: 'T' type: 'type' allowed_values { list { type: [" + dtypes + "] } } }";
}

std::string NumberAttr(const std::string& name, int value, const std::string& more = "") {
  return "attr { name: '" + name + "' type: 'int' default_value { i: " + std::to_string(value) +
         " } " + more + "}";
}

std::string FloatInput(const std::string& name) {
  return "input_arg { name: '" + name + "' type: DT_FLOAT }";
}

Registry RegistryOfOp(const pb::OpDef& op) { return {"ops", {MakeOpEntry(op, {})}}; }

}  // namespace

TEST_CASE("changes to different parts of an op are merged") {
  CHECK(MergeFieldsOfOp("", NumberAttr("b", 1), NumberAttr("a", 2)) ==
        "() -> (); a: int = 2, b: int = 1");
  CHECK(MergeFieldsOfOp(DtypesAttr("DT_FLOAT, DT_DOUBLE").c_str(),
                        DtypesAttr("DT_HALF, DT_FLOAT, DT_DOUBLE"),
                        DtypesAttr("DT_FLOAT, DT_INT32")) == "() -> (); T: {half, float, int32}");
  CHECK(MergeFieldsOfOp(DtypesAttr("DT_FLOAT").c_str(), DtypesAttr("DT_FLOAT, DT_HALF"),
                        "attr { name: 'T' type: 'type' }") == "() -> (); T: type");
  const auto minimum = [](int least) {
    return NumberAttr("n", 5, "has_minimum: true minimum: " + std::to_string(least));
  };
  CHECK(MergeFieldsOfOp(minimum(3).c_str(), minimum(2), minimum(1)) == "() -> (); n: int >= 1 = 5");
  CHECK_CONTAINS(MergeFieldsOfOp(minimum(3).c_str(), minimum(2), minimum(4)), "different minimums");
  CHECK(MergeFieldsOfOp(nullptr, DtypesAttr("DT_FLOAT, DT_HALF"),
                        DtypesAttr("DT_FLOAT, DT_DOUBLE")) == "() -> (); T: {float, double, half}");
}

TEST_CASE("one name with two meanings is a collision") {
  CHECK(MergeFieldsOfOp("", NumberAttr("k", 1), NumberAttr("k", 2)) ==
        "both sides add attr 'k', with different defaults");
  CHECK(MergeFieldsOfOp("", NumberAttr("k", 1),
                        "attr { name: 'k' type: 'bool' default_value { b: true } }") ==
        "both sides add attr 'k', with different types");
  CHECK_CONTAINS(MergeFieldsOfOp("", NumberAttr("k", 1), FloatInput("k")), "the op is invalid");
  CHECK_CONTAINS(MergeFieldsOfOp(nullptr, FloatInput("x"), FloatInput("x") + FloatInput("y")),
                 "both sides add this op");
  CHECK_CONTAINS(
      MergeFieldsOfOp(nullptr, FloatInput("angle"), FloatInput("length") + NumberAttr("k", 1)),
      "both sides add this op");
}

TEST_CASE("two changes to one part of an op are a collision") {
  CHECK(MergeFieldsOfOp(NumberAttr("k", 1).c_str(), NumberAttr("k", 2), NumberAttr("k", 3)) ==
        "both sides change attr 'k', with different defaults");
  CHECK(MergeFieldsOfOp(NumberAttr("k", 1).c_str(), NumberAttr("k", 2), "") ==
        "one side removes attr 'k', and the other changes it");
  CHECK(MergeFieldsOfOp("", FloatInput("x"), FloatInput("y")) ==
        "both sides change the inputs, in different ways");
  CHECK(MergeFieldsOfOp(FloatInput("x").c_str(), FloatInput("a"), FloatInput("b")) ==
        "both sides change the inputs, in different ways");
  CHECK_CONTAINS(MergeFieldsOfOp("", "deprecation { version: 3 }", "deprecation { version: 4 }"),
                 "its deprecation");
}

TEST_CASE("a fork that moves with no error can still load its graphs") {
  std::size_t clean_moves = 0;
  for (unsigned seed = 0; seed < 3000; ++seed) {
    INFO("seed " << seed);
    RandomOps random(seed);
    const pb::OpDef base = random.Make("A"), fork = random.Edit(base), upstream = random.Edit(base);
    const Registry upstreams = RegistryOfOp(upstream);
    const ForkComparison result = CompareFork(RegistryOfOp(base), RegistryOfOp(fork), &upstreams);
    if (!result.collisions.empty() ||
        std::ranges::count(result.upstream_breaks, Severity::kError, &Finding::severity) > 0)
      continue;
    // If every patch can go, upstream's own op must do.
    const bool needs_patch =
        std::ranges::count(result.changes, ChangeFate::kCarriesOver, &ForkChange::fate) > 0;
    const MergedOp merged = MergeOp({&base, &fork, &upstream});
    if (needs_patch && !merged.collisions.empty()) continue;
    ++clean_moves;
    const pb::OpDef& moved = needs_patch ? merged.op : upstream;
    INFO(DescribeSignature(base) << "\n"
                                 << DescribeSignature(fork) << "\n"
                                 << DescribeSignature(upstream));
    REQUIRE(AcceptsOldNodes(fork, moved));
    REQUIRE(KeepsDefaults(fork, moved));
  }
  CHECK(clean_moves > 500);
}

}  // namespace opcompat
