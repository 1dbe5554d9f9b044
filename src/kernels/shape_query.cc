#include "kernels/shape_query.h"

#include <map>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "kernels/core/case_json.h"
#include "kernels/kernels.h"
#include "kernels/variables.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

struct Assignment {
  std::string name, value;
};

// Splits "name=value", where the name must be that of one of the op's `parts`.
template <typename Parts>
Assignment ParseAssignment(std::string_view word, const pb::OpDef& op, const Parts& parts,
                           std::string_view noun) {
  const std::size_t equals = word.find('=');
  if (equals == std::string_view::npos)
    throw Error("'{}' is not of the form name=value", Printable(word));
  Assignment assignment{std::string(Trim(word.substr(0, equals))),
                        std::string(Trim(word.substr(equals + 1)))};
  std::vector<std::string> names;
  for (const auto& part : parts) {
    if (part.name() == assignment.name) return assignment;
    names.emplace_back(part.name());
  }
  const std::string known = names.empty() ? "none" : JoinWithAnd(names);
  throw Error("{} has no {} '{}'; it has {}", Printable(op.name()), noun,
              Printable(assignment.name), Printable(known));
}

// Strings and dtypes need no quotes, and lists no brackets.
nlohmann::json AttrAsJson(const pb::AttrDef& attr, const std::string& text) {
  if (attr.type() == "type") {
    const auto dtype = text.starts_with("DT_") ? DtypeFromName(text) : DtypeFromShortName(text);
    if (!dtype) throw Error("'{}' is not a dtype", Printable(text));
    return DtypeName(*dtype);
  }
  const bool lacks_brackets = attr.type().starts_with("list(") && !text.starts_with('[');
  nlohmann::json value =
      nlohmann::json::parse(lacks_brackets ? "[" + text + "]" : text, nullptr, false);
  if (value.is_discarded() || (attr.type() == "string" && !value.is_string())) return text;
  return value;
}

AttrMap ParseAttrs(const pb::OpDef& op, const std::vector<std::string>& words) {
  AttrMap attrs;
  for (const std::string& word : words) {
    const auto [name, text] = ParseAssignment(word, op, op.attr(), "attr");
    const pb::AttrDef& attr = *FindAttr(op, name);
    attrs[name] = kernels::AsAttrType(kernels::AttrFromJson(AttrAsJson(attr, text)), attr.type());
    if (const auto fault = FindValueFault(attrs[name], attr)) {
      throw Error("attr '{}' {}", Printable(name), fault->message);
    }
  }
  return attrs;
}

// Collects the numbers of nested lists, unless they do not have the given shape.
bool FlattenNumbers(const nlohmann::json& value, const Shape& shape, std::size_t axis,
                    std::vector<nlohmann::json>& numbers) {
  if (axis == shape.size()) {
    if (value.is_number()) numbers.push_back(value);
    return value.is_number();
  }
  if (!value.is_array() || std::ssize(value) != shape[axis]) return false;
  for (const nlohmann::json& item : value) {
    if (!FlattenNumbers(item, shape, axis + 1, numbers)) return false;
  }
  return true;
}

// An int64 tensor, or a float one if a number has a fraction.
Tensor ParseConstant(const Assignment& constant) {
  const nlohmann::json value = nlohmann::json::parse(constant.value, nullptr, false);
  Shape shape;
  for (const nlohmann::json* list = &value; list->is_array() && shape.size() < kMaxTensorRank;
       list = &list->front()) {
    shape.push_back(std::ssize(*list));
    if (list->empty()) break;
  }
  std::vector<nlohmann::json> numbers;
  if (!FlattenNumbers(value, shape, 0, numbers)) {
    throw Error(
        "the value of '{}' must be a number or lists of numbers, such as 1, [1,0] or [[1,1],[2,2]]",
        Printable(constant.name));
  }
  const pb::AttrValue::ListValue list = kernels::AttrFromJson(numbers).list();
  if (list.f().empty())
    return Tensor::Of<std::int64_t>(pb::DT_INT64, shape, {list.i().begin(), list.i().end()});
  return Tensor::Of<float>(pb::DT_FLOAT, shape, {list.f().begin(), list.f().end()});
}

std::vector<PartialInput> PlaceInputs(const OpNode& node, const std::vector<PartialShape>& shapes,
                                      const std::map<std::string, Tensor, std::less<>>& constants) {
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(node);
  if (args.size() != shapes.size() + constants.size()) {
    std::vector<std::string> names;
    for (const pb::ArgDef& arg : node.op->input_arg()) names.emplace_back(arg.name());
    throw Error("{} takes {} ({}), not {}", Printable(node.op->name()), Count(args.size(), "input"),
                Printable(JoinWithAnd(names)), shapes.size() + constants.size());
  }
  std::vector<PartialInput> inputs;
  std::size_t next_shape = 0;
  for (const pb::ArgDef* arg : args) {
    const auto constant = constants.find(arg->name());
    if (constant == constants.end()) {
      inputs.push_back({.shape = shapes.at(next_shape++)});
    } else if (arg->number_attr().empty()) {
      inputs.push_back({.value = &constant->second});
    } else {
      throw Error("input '{}' is a list, so give the shape of each item", Printable(arg->name()));
    }
  }
  return inputs;
}

std::vector<ShapeAnswer::Output> NameOutputs(const OpNode& node,
                                             const std::vector<PartialShape>& shapes) {
  std::vector<ShapeAnswer::Output> outputs;
  std::map<const pb::ArgDef*, int> counts;
  for (const pb::ArgDef* arg : FlatOutputArgs(node)) {
    const std::string index = arg->number_attr().empty() ? "" : fmt::format("[{}]", counts[arg]++);
    outputs.push_back({std::string(arg->name()) + index, shapes[outputs.size()]});
  }
  for (const pb::ArgDef* variable : VariableArgs(*node.op)) {
    outputs.push_back({std::string(variable->name()), shapes[outputs.size()]});
  }
  return outputs;
}

}  // namespace

ShapeAnswer AnswerShapeQuery(const pb::OpDef& op, const std::vector<std::string>& inputs,
                             const std::vector<std::string>& attrs) {
  if (!FindKernel(op.name())) {
    throw Error("{} has no shape function; only the {} ops with a reference kernel have one",
                Printable(op.name()), KernelOps().size());
  }
  OpNode node{.op = &op, .attrs = ParseAttrs(op, attrs)};
  InferListLength(node, inputs.size());
  std::vector<PartialShape> shapes;
  std::map<std::string, Tensor, std::less<>> constants;
  for (const std::string& word : inputs) {
    if (word.find('=') == std::string::npos) {
      shapes.push_back(ParsePartialShape(word));
      continue;
    }
    const Assignment constant = ParseAssignment(word, op, op.input_arg(), "input");
    if (!constants.emplace(constant.name, ParseConstant(constant)).second) {
      throw Error("input '{}' is given twice", Printable(constant.name));
    }
  }
  try {
    return {.outputs = NameOutputs(node, InferShapes(node, PlaceInputs(node, shapes, constants)))};
  } catch (const MissingAttr& error) {
    throw Error("{}; give it with --attr name=value", error.what());
  } catch (const InvalidInput& error) {
    return {.refusal = error.what()};
  }
}

}  // namespace opcompat
