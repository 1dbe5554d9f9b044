#include "verify/generated/consistency.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "kernels/inputs/values.h"
#include "registry/attr_value.h"
#include "registry/op_def.h"
#include "registry/successor.h"

namespace opcompat {
namespace {

// Runs `call` and compares its result with `other`, which is expected of an equivalent call.
std::optional<Fault> FindDisagreement(const OpUnderTest& tested, const OpCall& call,
                                      const judge::Expectation& other, std::string_view origin) {
  if (other.kind != judge::Expectation::Kind::kOutputs) return std::nullopt;
  const judge::Expectation own = judge::Judge(tested.reference, call);
  // A kernel might trap on what is not specified.
  if (own.kind == judge::Expectation::Kind::kUnspecified) return std::nullopt;
  const Outcome outcome = tested.backend.Run(call);
  if (CheckOutcome(call, outcome, own).fault) return std::nullopt;
  return CheckOutcome(call, outcome, other, origin).fault;
}

// Keeps the fault that is quickest to read: these are not shrunk.
void KeepSmaller(std::optional<Fault>& kept, std::optional<Fault> fault, Fault::Kind kind,
                 const std::string& subject) {
  if (!fault) return;
  fault->kind = kind;
  fault->subject = subject;
  fault->worst = {.is_gross = true};
  if (!kept || fault->IsWorseThan(*kept)) kept = std::move(fault);
}

std::optional<Fault> FindGroupingFault(const OpUnderTest& tested, const OpNode& node) {
  const std::vector<pb::DataType> dtypes = node.InputDtypes();
  inputs::Random random(tested.seed, tested.reference);
  const auto make = [&] {
    return inputs::RandomTensor(dtypes[0], {5}, inputs::Fill::kWhole, random);
  };
  const Tensor a = make(), b = make(), c = make();
  if (dtypes[1] != dtypes[0] || node.OutputDtypes() != std::vector{dtypes[0]}) {
    const std::string problem = "does not give one output of its inputs' dtype";
    return Fault{.call = {node, {a, b}}, .what = problem, .details = {{"op", problem}}};
  }
  const auto apply = [&](const Tensor& x, const Tensor& y) -> std::optional<Tensor> {
    const judge::Expectation expectation = judge::Judge(tested.reference, {node, {x, y}});
    if (expectation.kind != judge::Expectation::Kind::kOutputs) return std::nullopt;
    return judge::TensorOf(expectation.outputs[0]);
  };
  const std::optional<Tensor> ab = apply(a, b), bc = apply(b, c);
  if (!ab || !bc) return std::nullopt;
  return FindDisagreement(tested, {node, {*ab, c}},
                          judge::Judge(tested.reference, {node, {a, *bc}}), "regrouped");
}

// The node of another OpDef with the same dtypes, as far as it has the same type attrs.
OpNode WithSameDtypes(const OpNode& node, const pb::OpDef& op) {
  OpNode other{.op = &op, .attrs = node.attrs};
  std::erase_if(other.attrs, [&](const auto& attr) { return FindAttr(op, attr.first) == nullptr; });
  return other;
}

// The attrs that a stripped node of `old` leaves to a default that it did not have.
std::vector<std::string> AttrsWithNewDefaults(const pb::OpDef& old, const pb::OpDef& today) {
  std::vector<std::string> names;
  for (const pb::AttrDef& attr : today.attr()) {
    const pb::AttrDef* earlier = FindAttr(old, attr.name());
    const bool differs =
        earlier == nullptr || (earlier->has_default_value() &&
                               !AttrValuesEqual(earlier->default_value(), attr.default_value()));
    if (attr.has_default_value() && differs) names.push_back(attr.name());
  }
  return names;
}

OpCall Stripped(OpCall call) {
  std::erase_if(call.node.attrs, [&](const auto& attr) {
    return AttrValuesEqual(FindAttr(*call.node.op, attr.first)->default_value(), attr.second);
  });
  return call;
}

// The attr's value as an input of that dtype.
std::optional<Tensor> AsInput(const pb::AttrValue* value, pb::DataType dtype) {
  if (value == nullptr || !IsStorable(dtype)) return std::nullopt;
  if (value->value_case() == pb::AttrValue::kF) return inputs::TensorWith(dtype, {}, {value->f()});
  if (const auto& list = value->list().i(); !list.empty()) {
    std::vector<judge::Number> numbers(list.size());
    std::ranges::transform(list, numbers.begin(),
                           [](auto i) { return static_cast<judge::Real>(i); });
    return inputs::TensorWith(dtype, {list.size()}, numbers);
  }
  if (value->value_case() != pb::AttrValue::kI) return std::nullopt;
  return inputs::TensorWith(dtype, {}, {static_cast<judge::Real>(value->i())});
}

// Absent if the successor cannot express the call.
std::optional<OpCall> AsSuccessorCall(const OpCall& call, const OpNode& successor) {
  OpCall moved{.node = successor};
  for (const pb::AttrDef& attr : call.node.op->attr()) {
    if (FindAttr(*successor.op, attr.name()) != nullptr) {
      moved.node.attrs[attr.name()] = *call.node.Find(attr.name());
    } else if (FindArg(successor.op->input_arg(), attr.name()) == nullptr &&
               call.node.attrs.contains(attr.name())) {
      return std::nullopt;
    }
  }
  moved.inputs = call.inputs;
  for (int input = static_cast<int>(call.inputs.size()); input < successor.op->input_arg_size();
       ++input) {
    const pb::ArgDef& arg = successor.op->input_arg(input);
    const pb::AttrValue* type = moved.node.Find(arg.type_attr());
    std::optional<Tensor> value =
        AsInput(call.node.Find(arg.name()), type != nullptr ? type->type() : arg.type());
    if (!value) return std::nullopt;
    moved.inputs.push_back(*std::move(value));
  }
  return inputs::FitsOpDef(moved) ? std::optional(std::move(moved)) : std::nullopt;
}

}  // namespace

std::optional<Fault> FindFalseClaim(const OpUnderTest& tested,
                                    std::span<const inputs::Case> cases) {
  const pb::OpDef& op = *tested.node.op;
  if (!op.is_commutative() && !op.is_aggregate()) return std::nullopt;
  const std::string flag = op.is_commutative() ? "is_commutative" : "is_aggregate";
  std::optional<Fault> kept;
  const OpNode* pair = nullptr;
  for (const inputs::Case& given : cases) {
    OpCall swapped = given.call;
    if (swapped.inputs.size() < 2) continue;
    if (swapped.inputs.size() == 2) pair = &given.call.node;
    // Swapped, a long row and a long column would give a huge product.
    constexpr std::int64_t kLargestOuterProduct = 1 << 16;
    const Tensor &x = swapped.inputs[0], &y = swapped.inputs[1];
    if (x.shape != y.shape && x.size() * y.size() > kLargestOuterProduct) continue;
    std::swap(swapped.inputs[0], swapped.inputs[1]);
    if (!inputs::FitsOpDef(swapped)) continue;
    KeepSmaller(
        kept,
        FindDisagreement(tested, swapped, judge::Judge(tested.reference, given.call), "swapped"),
        Fault::Kind::kFalseClaim, flag);
  }
  if (op.is_aggregate() && pair != nullptr) {
    KeepSmaller(kept, FindGroupingFault(tested, *pair), Fault::Kind::kFalseClaim, "is_aggregate");
  }
  return kept;
}

std::optional<Fault> FindChangedOldGraph(const OpUnderTest& tested,
                                         std::span<const OpEntry> history) {
  const pb::OpDef& today = *tested.node.op;
  std::optional<Fault> kept;
  std::set<std::string> tried;
  for (auto entry = history.rbegin(); entry != history.rend() && !kept; ++entry) {
    const std::vector<std::string> attrs = AttrsWithNewDefaults(*entry->def, today);
    std::string difference;
    for (const std::string& name : attrs) {
      const pb::AttrDef* earlier = FindAttr(*entry->def, name);
      difference += earlier != nullptr ? DescribeAttr(*earlier) : name;
    }
    if (attrs.empty() || tried.contains(difference)) continue;
    const OpNode old = WithSameDtypes(tested.node, *entry->def);
    for (const inputs::Case& given : inputs::MakeCases(tested.reference, old, tested.seed)) {
      tried.insert(difference);
      OpCall loaded = Stripped(given.call);
      loaded.node.op = &today;
      if (given.is_sweep || !inputs::FitsOpDef(loaded)) continue;
      KeepSmaller(
          kept,
          FindDisagreement(tested, loaded, judge::Judge(tested.reference, given.call), "old graph"),
          Fault::Kind::kOldGraphDiffers, Join(attrs, ", "));
    }
  }
  return kept;
}

std::optional<Fault> FindSuccessorFault(const OpUnderTest& tested, const Registry& registry) {
  const pb::OpDef& op = *tested.node.op;
  const OpEntry* predecessor = FindPredecessor(op.name(), registry);
  if (predecessor == nullptr || !judge::Knows(predecessor->name()) ||
      AttrsMovedToInputs(*predecessor->def, op).empty()) {
    return std::nullopt;
  }
  std::optional<Fault> kept;
  const std::string& name = predecessor->name();
  const OpNode old = WithSameDtypes(tested.node, *predecessor->def);
  for (const inputs::Case& given : inputs::MakeCases(name, old, tested.seed)) {
    const std::optional<OpCall> call = AsSuccessorCall(given.call, tested.node);
    if (!call) continue;
    KeepSmaller(kept, FindDisagreement(tested, *call, judge::Judge(name, given.call), name),
                Fault::Kind::kSuccessorDiffers, "");
  }
  return kept;
}

}  // namespace opcompat
