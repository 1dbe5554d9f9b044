#include "kernels/inputs/case_set.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "kernels/inputs/common_cases.h"
#include "kernels/judge/judge.h"
#include "kernels/variables.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"
#include "registry/op_def.h"

namespace opcompat::inputs {
namespace {

std::string LabelOf(std::string_view reference, const OpNode& node) {
  std::string label(reference);
  for (const auto& [name, value] : node.attrs) label += " " + DtypeName(value.type());
  return label;
}

std::optional<Tensor> Realize(const Input& input, pb::DataType dtype, Random& random) {
  if (!IsStorable(dtype)) return std::nullopt;
  if (const auto* tensor = std::get_if<Tensor>(&input.content))
    return tensor->dtype == dtype ? std::optional(*tensor) : std::nullopt;
  if (const auto* fill = std::get_if<Fill>(&input.content)) {
    return RandomTensor(dtype, input.shape, *fill, random);
  }
  const auto& values = std::get<std::vector<judge::Number>>(input.content);
  if (values.size() != 1) return TensorWith(dtype, input.shape, values);
  const std::optional<Tensor> one = TensorWith(dtype, {}, values);
  if (!one) return std::nullopt;
  Tensor all = Tensor::Zeros(dtype, input.shape);
  for (auto at = all.bytes.begin(); at != all.bytes.end();)
    at = std::ranges::copy(one->bytes, at).out;
  return all;
}

bool HasValidAttrs(const OpNode& node) {
  const auto is_declared = [&](const auto& attr) {
    return FindAttr(*node.op, attr.first) != nullptr;
  };
  return std::ranges::all_of(node.attrs, is_declared) &&
         std::ranges::all_of(node.op->attr(), [&](const pb::AttrDef& attr) {
           const pb::AttrValue* value = node.Find(attr.name());
           return value != nullptr && !FindValueFault(*value, attr);
         });
}

// Absent if an arg refers to an attr that is missing or of the wrong type.
std::optional<std::vector<pb::DataType>> InputDtypesOf(const OpNode& node) {
  try {
    node.OutputDtypes();
    return CallInputDtypes(node);
  } catch (const InvalidInput&) {
    return std::nullopt;
  }
}

}  // namespace

bool FitsOpDef(const OpCall& call) {
  const std::optional<std::vector<pb::DataType>> dtypes = InputDtypesOf(call.node);
  return dtypes && HasValidAttrs(call.node) &&
         std::ranges::equal(*dtypes, call.inputs, {}, {}, &Tensor::dtype);
}

Attr::Attr(const char* name, bool value) : Attr(name, BoolAttr(value)) {}
Attr::Attr(const char* name, int value) : Attr(name, IntAttr(value)) {}
Attr::Attr(const char* name, float value) : Attr(name, FloatAttr(value)) {}
Attr::Attr(const char* name, const char* value) : Attr(name, StringAttr(value)) {}
Attr::Attr(const char* name, const Shape& values) : Attr(name, IntListAttr(values)) {}
Attr::Attr(const char* name, pb::AttrValue value) : name(name), value(std::move(value)) {}

Input Data(Shape shape, Fill fill) { return {std::move(shape), fill}; }

Input Values(Shape shape, std::vector<judge::Number> values) {
  return {std::move(shape), std::move(values)};
}

Input Vector(std::initializer_list<judge::Real> values) {
  return Values({std::ssize(values)}, {values.begin(), values.end()});
}

Input Matrix(std::int64_t columns, std::initializer_list<judge::Real> values) {
  return Values({std::ssize(values) / columns, columns}, {values.begin(), values.end()});
}

Input SizesInput(const Shape& sizes) {
  return Values({std::ssize(sizes)}, {sizes.begin(), sizes.end()});
}

Input Scalar(judge::Real value) { return Values({}, {value}); }

Input Strings(const Shape& shape, std::vector<std::string> values) {
  return {shape, Tensor{.dtype = pb::DT_STRING, .shape = shape, .strings = std::move(values)}};
}

Input Constant(Shape shape, judge::Real value) { return Values(std::move(shape), {value}); }

CaseSet::CaseSet(std::string_view reference, const OpNode& node, std::uint32_t seed)
    : reference_(reference), node_(node), random_(seed, LabelOf(reference, node)) {}

pb::DataType CaseSet::dtype() const {
  if (node_.op->input_arg().empty()) return pb::DT_INVALID;
  const pb::ArgDef& arg = node_.op->input_arg(0);
  const pb::AttrValue* type = node_.Find(CallTypeAttr(*node_.op, arg));
  return type != nullptr ? type->type() : arg.type();
}

bool CaseSet::Allows(const Attr& attr) const {
  const pb::AttrDef* declared = FindAttr(*node_.op, attr.name);
  return declared != nullptr && !FindValueFault(attr.value, *declared);
}

bool CaseSet::TryAdd(const std::vector<Input>& inputs, const Attrs& attrs) {
  OpCall call{.node = node_};
  for (const Attr& attr : attrs) call.node.attrs[std::string(attr.name)] = attr.value;
  InferListLength(call.node, inputs.size());
  const std::optional<std::vector<pb::DataType>> dtypes = InputDtypesOf(call.node);
  if (!dtypes || dtypes->size() != inputs.size() || !HasValidAttrs(call.node)) {
    std::string& misfit = misfits_.emplace_back(Count(inputs.size(), "input"));
    for (const Attr& attr : attrs)
      misfit += fmt::format(", {} = {}", attr.name, DescribeAttrValue(attr.value));
    return false;
  }
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    std::optional<Tensor> tensor = Realize(inputs[input], (*dtypes)[input], random_);
    if (!tensor) return false;
    call.inputs.push_back(*std::move(tensor));
  }
  cases_.push_back({.call = std::move(call)});
  return true;
}

void CaseSet::Add(const std::vector<Input>& inputs, const Attrs& attrs) { TryAdd(inputs, attrs); }

void CaseSet::AddElementwise(const std::vector<Input>& inputs, const Attrs& attrs) {
  if (!TryAdd(inputs, attrs)) return;
  Case& added = cases_.back();
  added.is_elementwise = true;
  const judge::Expectation expectation = judge::Judge(reference_, added.call);
  if (expectation.outputs.empty()) return;
  KeepElements(added.call, expectation.outputs[0],
               [](const judge::Element& element) { return element.IsSpecified(); });
  const auto is_empty = [](const Tensor& input) { return input.size() == 0; };
  if (std::ranges::any_of(added.call.inputs, is_empty)) cases_.pop_back();
}

void CaseSet::RepeatWithEachFlagFlipped(std::initializer_list<const char*> flags) {
  const std::size_t count = std::min<std::size_t>(cases_.size(), 3);
  for (const char* flag : flags) {
    for (std::size_t index = 0; index < count && Allows({flag, true}); ++index) {
      Case flipped = cases_[index];
      flipped.call.node.attrs[flag] = BoolAttr(!flipped.call.node.Bool(flag, false));
      cases_.push_back(std::move(flipped));
    }
  }
}

void CaseSet::AddSweep() {
  for (Tensor& values : AllValues(dtype())) {
    if (TryAdd({{.content = std::move(values)}}, {})) cases_.back().is_sweep = true;
  }
}

void CaseSet::AddLongSums(const LongSum& sample) {
  if (on_long_sum_) on_long_sum_(sample);
  const auto add = [&](std::int64_t count, judge::Real term) {
    const Sample made = sample(count, term);
    Add(made.inputs, made.attrs);
  };
  const auto has_dtype = [&](pb::DataType wanted) {
    return std::ranges::any_of(node_.attrs,
                               [&](const auto& attr) { return attr.second.type() == wanted; });
  };
  // In a wide dtype, a sum of this length only shows whether every block of terms is added.
  const bool is_narrow = has_dtype(pb::DT_HALF) || has_dtype(pb::DT_BFLOAT16);
  add(is_narrow ? kManyOnes : kLong, 1);
  if (is_narrow) add(kManyOnes, kInexactTerm);
  if (has_dtype(pb::DT_HALF)) add(kBeyondHalf, kInexactTerm);
}

}  // namespace opcompat::inputs
