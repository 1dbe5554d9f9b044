#include "shapes/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "kernels/kernels.h"
#include "kernels/shapes/shape_table.h"
#include "registry/attr_value.h"
#include "registry/op_def.h"
#include "support/catch.h"

namespace opcompat {
namespace {

constexpr int kCallsOfASeed = 12;

std::vector<const pb::OpDef*> OpsWithShapes() {
  const char* globs = std::getenv("OPCOMPAT_TEST_OPS");
  std::vector<const pb::OpDef*> ops;
  for (const auto& [name, row] : kernels::AllShapeRows()) {
    const pb::OpDef& op = *NewestOps().Get(name).def;
    const auto matches = [&](std::string_view glob) {
      return GlobMatches(std::string(glob), op.name());
    };
    if (std::ranges::any_of(Split(globs == nullptr ? "*" : globs, ' '), matches))
      ops.push_back(&op);
  }
  return ops;
}

}  // namespace

int SeedCount() {
  const char* text = std::getenv("OPCOMPAT_TEST_SEEDS");
  return text == nullptr ? 1 : ParseInteger<int>(text).value();
}

bool SaysNoMore(const kernels::MaybeShape& ours, const kernels::MaybeShape& real) {
  return Generalize({.shape = ours}, {.shape = real}).shape == ours;
}

void ForEachMutatedCall(const std::function<bool(const OpCall&, Dice&)>& compare) {
  for (const pb::OpDef* op : OpsWithShapes()) {
    Dice dice;
    std::vector<OpCall> pool = StartingCalls(*op, dice);
    INFO(op->name());
    REQUIRE_FALSE(pool.empty());
    for (int count = kCallsOfASeed * SeedCount(); count > 0; --count) {
      OpCall call = pool[dice() % pool.size()];
      for (int edits = Roll(dice, 0, 2); edits > 0; --edits) Mutate(call, dice);
      if (compare(call, dice) && !FindKernel(op->name())) pool.push_back(call);
    }
  }
}

bool FitToRelease(const pb::OpList& release, OpNode& node) {
  const auto op = std::ranges::find(release.op(), node.op->name(), &pb::OpDef::name);
  if (op == release.op().end() || (op->has_deprecation() && op->deprecation().version() <= 22)) {
    return false;
  }
  for (const pb::AttrDef& attr : node.op->attr()) {
    if (FindAttr(*op, attr.name()) != nullptr || !node.attrs.contains(attr.name())) continue;
    if (!AttrValuesEqual(node.attrs[attr.name()], attr.default_value())) return false;
    node.attrs.erase(attr.name());
  }
  return true;
}

void Tally::Add(const std::string& outcome, const std::string& op, const std::string& example) {
  ++totals_[outcome];
  Group& group = groups_[outcome][op];
  if (group.count++ == 0 || example.size() < group.example.size()) group.example = example;
}

std::string Tally::List(const std::string& outcome) {
  std::string text;
  for (const auto& [op, group] : groups_[outcome]) {
    text += fmt::format("{} {} x{}: {}\n", outcome, op, group.count, group.example);
  }
  return text;
}

void Tally::Print(const std::vector<std::string>& shown) {
  if (std::getenv("OPCOMPAT_TEST_SEEDS") == nullptr) return;
  for (const std::string& outcome : shown) fmt::print("{}", List(outcome));
  for (const auto& [outcome, count] : totals_) fmt::print("total {}: {}\n", outcome, count);
}

}  // namespace opcompat
