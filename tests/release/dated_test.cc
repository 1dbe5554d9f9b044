#include <algorithm>
#include <set>

#include "base/file.h"
#include "base/subprocess.h"
#include "base/temp_folder.h"
#include "pbtxt/text_writer.h"
#include "registry/op_def.h"
#include "registry/validity.h"
#include "release/catalog.h"
#include "support/catch.h"

namespace opcompat {
namespace {

pb::OpDef WithSortedDtypes(const pb::OpDef& original) {
  pb::OpDef op = WithoutDocs(original);
  for (pb::AttrDef& attr : *op.mutable_attr()) {
    if (attr.has_allowed_values())
      std::ranges::sort(*attr.mutable_allowed_values()->mutable_list()->mutable_type());
  }
  return op;
}

std::string AttrText(const pb::OpDef& op, const std::string& name) {
  const pb::AttrDef* attr = FindAttr(op, name);
  return attr == nullptr ? "" : ComparableBytes(*attr);
}

std::string ArgsText(const pb::OpDef& op) {
  std::string text = op.has_deprecation() ? std::to_string(op.deprecation().version()) : "";
  for (const pb::ArgDef& arg : op.input_arg()) text += " in " + DescribeArg(arg);
  for (const pb::ArgDef& arg : op.output_arg()) text += " out " + DescribeArg(arg);
  return text;
}

// It is not enough that the op is marked: each part that differs must be.
void CheckDifferencesAreMarked(const pb::OpDef& derived, const pb::OpDef& real,
                               const UnknownParts* unknown) {
  CHECK(unknown != nullptr);
  if (unknown == nullptr || unknown->signature) return;
  // An attr that is known only by name may be the type of an arg.
  const auto is_defined = [&](const std::string& attr) {
    return FindAttr(derived, attr) != nullptr;
  };
  if (std::ranges::all_of(unknown->attrs, is_defined)) CHECK(ArgsText(derived) == ArgsText(real));
  for (const pb::OpDef* op : {&derived, &real}) {
    for (const pb::AttrDef& attr : op->attr()) {
      INFO("attr " << attr.name());
      if (AttrText(derived, attr.name()) != AttrText(real, attr.name()))
        CHECK(std::ranges::count(unknown->attrs, attr.name()) == 1);
    }
  }
}

}  // namespace

TEST_CASE("each dated release has the ops of its source code, or marks what it does not know") {
  SKIP_WITHOUT_SHARED();
  const TempFolder lists;
  REQUIRE(RunProcess({{"tar", "-xf", SharedPath("releases/dated.tar.xz"), "-C", lists.path()}})
              .status == 0);
  const Catalog catalog;
  int dated_count = 0;
  for (const Release& release : catalog.all()) {
    if (!release.is_dated()) continue;
    ++dated_count;
    const Registry real =
        ParseRegistry(ReadFile(lists.path() + "/dated/" + release.version + ".pbtxt"));
    std::size_t equal_count = 0;
    CHECK(release.contents->AllOps().ops().size() == real.ops().size());
    for (const OpEntry& op : real.ops()) {
      INFO(release.label << " " << op.name());
      const OpEntry* derived = release.FindOp(op.name());
      REQUIRE(derived != nullptr);
      const pb::OpDef ours = WithSortedDtypes(*derived->def);
      const pb::OpDef theirs = WithSortedDtypes(*op.def);
      if (ComparableBytes(ours) == ComparableBytes(theirs)) {
        ++equal_count;
      } else {
        CheckDifferencesAreMarked(ours, theirs, derived->unknown.get());
      }
    }
    INFO(release.label);
    CHECK(100 * equal_count >= 98 * real.ops().size());
  }
  CHECK(dated_count == 15);
}

TEST_CASE("every op of a dated release is a valid one") {
  const Catalog catalog;
  for (const Release& release : catalog.all()) {
    if (!release.is_dated()) continue;
    std::vector<std::string> invalid;
    for (const OpEntry& op : release.contents->AllOps().ops()) {
      if (!FindInvalidParts(op).empty()) invalid.push_back(op.name());
    }
    CAPTURE(release.label, invalid);
    CHECK(invalid.empty());
  }
}

TEST_CASE("an attr is in the dated releases from its date on") {
  const Catalog catalog;
  const auto has_attr = [&](const char* version, const char* op, const char* attr) {
    return FindAttr(*catalog.Find(version).release->FindOp(op)->def, attr) != nullptr;
  };
  CHECK_FALSE(has_attr("1.10", "Cast", "Truncate"));
  CHECK(has_attr("1.11", "Cast", "Truncate"));
  CHECK_FALSE(has_attr("2.1", "FusedBatchNormV3", "exponential_avg_factor"));
  CHECK(has_attr("2.2", "FusedBatchNormV3", "exponential_avg_factor"));
}

TEST_CASE("a dated release knows a kernel only where both its neighbours agree") {
  const Catalog catalog;
  const auto has_kernel = [&](const char* version, const char* op, pb::DataType dtype) {
    const std::vector<std::pair<std::string, pb::DataType>> dtypes{{"T", dtype}};
    return catalog.Find(version).release->HasKernel(Device::kCpu, op, dtypes);
  };
  CHECK(has_kernel("2.1", "MatMul", pb::DT_FLOAT) == Support::kYes);
  CHECK(has_kernel("2.1", "CudnnRNN", pb::DT_FLOAT) == Support::kNo);
  CHECK(has_kernel("1.14", "Tanh", pb::DT_BFLOAT16) == Support::kNo);
  CHECK(has_kernel("2.4", "Tanh", pb::DT_BFLOAT16) == Support::kYes);
  CHECK(has_kernel("2.1", "Tanh", pb::DT_BFLOAT16) == Support::kUnknown);
  // 1.10 lists no kernels, and nothing after 2.19 was measured.
  CHECK(has_kernel("1.12", "MatMul", pb::DT_FLOAT) == Support::kUnknown);
  CHECK(has_kernel("2.20", "MatMul", pb::DT_FLOAT) == Support::kUnknown);
}

TEST_CASE("a dated release has a behaviour only where both its neighbours have it") {
  const Catalog catalog;
  const auto behaviour = [&](const char* version) {
    return catalog.Find(version).release->behaviour;
  };
  CHECK(behaviour("1.15").functions.Is(FunctionSupport::kInstantiated) == Support::kYes);
  CHECK(behaviour("1.12").functions.Is(FunctionSupport::kInstantiated) == Support::kUnknown);
  CHECK(behaviour("2.2").saved_object_kinds.Contains("captured_tensor") == Support::kNo);
  CHECK(behaviour("2.5").saved_object_kinds.Contains("captured_tensor") == Support::kUnknown);
  CHECK(behaviour("2.20").call_module_versions.Contains(10) == Support::kUnknown);
  CHECK(behaviour("2.20").dtypes.Contains(pb::DT_INT4) == Support::kYes);
}

}  // namespace opcompat
