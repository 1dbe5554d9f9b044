#include "verify/agreement.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "registry/attr_value.h"
#include "registry/op_def.h"
#include "registry/successor.h"
#include "verify/inputs/values.h"

namespace opcompat {
namespace {

// Runs `call`, and holds it to the verdict on another call.
std::optional<Fault> FindDisagreement(const Specimen& specimen, const OpCall& call,
                                      const judge::Verdict& other, std::string_view standard) {
  if (other.kind != judge::Verdict::Kind::kOutputs) return std::nullopt;
  const judge::Verdict own = judge::Judge(specimen.reference, call);
  // A kernel might trap on what is not specified.
  if (own.kind == judge::Verdict::Kind::kOpen) return std::nullopt;
  const Outcome outcome = specimen.backend.Run(call);
  if (Examine(call, outcome, own).fault) return std::nullopt;
  return Examine(call, outcome, other, standard).fault;
}

// Keeps the fault that is quickest to read: these are not shrunk.
void KeepSmaller(std::optional<Fault>& kept, std::optional<Fault> fault, Fault::Kind kind,
                 const std::string& subject) {
  if (!fault) return;
  fault->kind = kind;
  fault->subject = subject;
  fault->miss = {.is_gross = true};
  if (!kept || fault->IsWorseThan(*kept)) kept = std::move(fault);
}

std::optional<Fault> FindGroupingFault(const Specimen& specimen, const OpNode& node) {
  const std::vector<pb::DataType> dtypes = node.InputDtypes();
  inputs::Random random(specimen.seed, specimen.reference);
  const auto make = [&] {
    return inputs::RandomTensor(dtypes[0], {5}, inputs::Fill::kWhole, random);
  };
  const Tensor a = make(), b = make(), c = make();
  if (dtypes[1] != dtypes[0] || node.OutputDtypes() != std::vector{dtypes[0]}) {
    return Fault{.call = {node, {a, b}}, .what = "does not give one output of its inputs' dtype"};
  }
  const auto apply = [&](const Tensor& x, const Tensor& y) -> std::optional<Tensor> {
    const judge::Verdict verdict = judge::Judge(specimen.reference, {node, {x, y}});
    if (verdict.kind != judge::Verdict::Kind::kOutputs) return std::nullopt;
    return judge::TensorOf(verdict.outputs[0]);
  };
  const std::optional<Tensor> ab = apply(a, b), bc = apply(b, c);
  if (!ab || !bc) return std::nullopt;
  return FindDisagreement(specimen, {node, {*ab, c}},
                          judge::Judge(specimen.reference, {node, {a, *bc}}),
                          "comes of grouping three inputs the other way");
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

std::optional<Fault> FindFalseClaim(const Specimen& specimen, std::span<const inputs::Case> cases) {
  const pb::OpDef& op = *specimen.node.op;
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
    KeepSmaller(kept,
                FindDisagreement(specimen, swapped, judge::Judge(specimen.reference, given.call),
                                 "comes with the first two inputs swapped"),
                Fault::Kind::kFalseClaim, flag);
  }
  if (op.is_aggregate() && pair != nullptr) {
    KeepSmaller(kept, FindGroupingFault(specimen, *pair), Fault::Kind::kFalseClaim, "is_aggregate");
  }
  return kept;
}

std::optional<Fault> FindChangedOldGraph(const Specimen& specimen,
                                         std::span<const OpEntry> history) {
  const pb::OpDef& today = *specimen.node.op;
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
    const OpNode old = WithSameDtypes(specimen.node, *entry->def);
    for (const inputs::Case& given : inputs::MakeCases(specimen.reference, old, specimen.seed)) {
      tried.insert(difference);
      OpCall loaded = Stripped(given.call);
      loaded.node.op = &today;
      if (given.is_sweep || !inputs::FitsOpDef(loaded)) continue;
      KeepSmaller(kept,
                  FindDisagreement(specimen, loaded, judge::Judge(specimen.reference, given.call),
                                   "came before"),
                  Fault::Kind::kOldGraphDiffers, Join(attrs, ", "));
    }
  }
  return kept;
}

std::optional<Fault> FindSuccessorFault(const Specimen& specimen, const Registry& registry) {
  const pb::OpDef& op = *specimen.node.op;
  const OpEntry* predecessor = FindPredecessor(op.name(), registry);
  if (predecessor == nullptr || !judge::Knows(predecessor->name()) ||
      AttrsMovedToInputs(*predecessor->def, op).empty()) {
    return std::nullopt;
  }
  std::optional<Fault> kept;
  const std::string& name = predecessor->name();
  const OpNode old = WithSameDtypes(specimen.node, *predecessor->def);
  for (const inputs::Case& given : inputs::MakeCases(name, old, specimen.seed)) {
    const std::optional<OpCall> call = AsSuccessorCall(given.call, specimen.node);
    if (!call) continue;
    KeepSmaller(
        kept,
        FindDisagreement(specimen, *call, judge::Judge(name, given.call), "comes from " + name),
        Fault::Kind::kSuccessorDiffers, "");
  }
  return kept;
}

}  // namespace opcompat
