#include <algorithm>

#include "convert/rewrites/idioms.h"
#include "kernels/inputs/values.h"
#include "kernels/judge/array.h"
#include "registry/successor.h"
#include "registry/version_index.h"

namespace opcompat {
namespace {

using namespace idioms;

std::vector<std::string> NamesOfArgs(const ArgList& args) {
  std::vector<std::string> names;
  for (const pb::ArgDef& arg : args) names.push_back(arg.name());
  return names;
}

// Returns the attrs of `before` that are inputs of `after`, provided that the two ops have the same
// args otherwise.
std::vector<std::string> MovesBetween(const pb::OpDef& before, const pb::OpDef& after) {
  const std::vector<std::string> moved = AttrsMovedToInputs(before, after);
  std::vector<std::string> others = NamesOfArgs(after.input_arg());
  for (const std::string& name : moved) std::erase(others, name);
  const bool is_only_change = others == NamesOfArgs(before.input_arg()) &&
                              NamesOfArgs(after.output_arg()) == NamesOfArgs(before.output_arg());
  return is_only_change ? moved : std::vector<std::string>();
}

// Returns the version of the op that is `step` later, or null.
const pb::OpDef* OtherVersion(const OldNode& n, const NodeBuilder& b, int step) {
  const auto [stem, version] = SplitVersion(n.op());
  if (version + step < 1) return nullptr;
  return b.around().find_op(version + step == 1 ? std::string(stem)
                                                : fmt::format("{}V{}", stem, version + step));
}

Values InputsFor(const OldNode& n, std::string_view arg) {
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(n.node());
  Values inputs;
  for (std::size_t i = 0; i < args.size(); ++i) {
    if (args[i]->name() == arg) inputs.push_back(n.in(i));
  }
  return inputs;
}

pb::AttrValue AttrOfConstant(const Values& input, const pb::AttrDef& attr) {
  const bool is_list = attr.type().starts_with("list(");
  if (input.size() != 1 || !input[0].known.value ||
      input[0].known.value->rank() != (is_list ? 1 : 0)) {
    throw Declined("input '{}' is not a small constant", attr.name());
  }
  if (attr.type() == "int") return IntAttr(KnownInt(input[0], attr.name()));
  if (attr.type() == "list(int)") return IntListAttr(KnownInts(input[0], attr.name()));
  if (attr.type() == "bool") return BoolAttr(!IsConstant(input[0], 0));
  pb::AttrValue floats;
  for (const judge::Element& element : judge::ArrayOf(*input[0].known.value).elements) {
    const auto number = static_cast<float>(element.real());
    if (number != element.real()) throw Declined("input '{}' does not fit in a float", attr.name());
    floats.mutable_list()->add_f(number);
  }
  if (attr.type() == "float") return FloatAttr(floats.list().f(0));
  if (attr.type() == "list(float)") return floats;
  throw Declined("an input cannot become the attr '{}'", attr.name());
}

Value ConstantOfAttr(const OldNode& n, NodeBuilder& b, const pb::OpDef& op, const pb::ArgDef& arg) {
  const pb::AttrValue& value = n.Attr(arg.name());
  if (value.has_s()) return b.Text(value.s());
  std::vector<judge::Number> numbers(value.list().i().begin(), value.list().i().end());
  numbers.insert(numbers.end(), value.list().f().begin(), value.list().f().end());
  if (value.has_i()) numbers.emplace_back(value.i());
  if (value.has_f()) numbers.emplace_back(value.f());
  if (value.has_b()) numbers.emplace_back(value.b() ? 1 : 0);
  pb::DataType dtype = arg.type();
  if (!arg.type_attr().empty()) {
    dtype = (n.Has(arg.type_attr()) ? n.node() : OpNode{&op}).Type(arg.type_attr());
  }
  const Shape shape = value.has_list() ? Shape{std::ssize(numbers)} : Shape{};
  std::optional<Tensor> tensor;
  if (!numbers.empty()) tensor = inputs::TensorWith(dtype, shape, numbers);
  const auto is_same = [](const judge::Element& x, judge::Number y) { return x.value == y; };
  if (!tensor || !std::ranges::equal(judge::ArrayOf(*tensor).elements, numbers, is_same)) {
    throw Declined("attr '{}' does not fit in an input of {}", arg.name(), op.name());
  }
  return b.Constant(*std::move(tensor));
}

Values MoveInputsToAttrs(const OldNode& n, NodeBuilder& b) {
  const pb::OpDef* older = OtherVersion(n, b, -1);
  DeclineUnless(older != nullptr);
  AttrMap attrs;
  for (const std::string& name : MovesBetween(*older, *n.node().op)) {
    attrs[name] = AttrOfConstant(InputsFor(n, name), *FindAttr(*older, name));
  }
  DeclineUnless(!attrs.empty());
  Values inputs;
  for (const pb::ArgDef& arg : older->input_arg()) {
    for (const Value& input : InputsFor(n, arg.name())) inputs.push_back(input);
  }
  return b.AddLike(n, older->name(), std::move(inputs), std::move(attrs));
}

Values MoveAttrsToInputs(const OldNode& n, NodeBuilder& b) {
  const pb::OpDef* newer = OtherVersion(n, b, 1);
  DeclineUnless(newer != nullptr);
  const std::vector<std::string> moved = MovesBetween(*n.node().op, *newer);
  DeclineUnless(!moved.empty());
  Values inputs;
  for (const pb::ArgDef& arg : newer->input_arg()) {
    if (std::ranges::count(moved, arg.name()) > 0)
      inputs.push_back(ConstantOfAttr(n, b, *newer, arg));
    for (const Value& input : InputsFor(n, arg.name())) inputs.push_back(input);
  }
  return b.AddLike(n, newer->name(), std::move(inputs));
}

}  // namespace

// For any two versions of an op that differ only in taking some values as attrs or as inputs.
Rewrites MoveRewrites() {
  return {
      {"", "replaced with its previous version, which takes attrs for constant inputs",
       Exactness::kExact, MoveInputsToAttrs},
      {"", "replaced with its next version, which takes inputs for attrs", Exactness::kExact,
       MoveAttrsToInputs},
  };
}

}  // namespace opcompat
