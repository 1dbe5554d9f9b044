#include "extract/registration/full_type.h"

#include <initializer_list>
#include <optional>
#include <string>

#include "base/error.h"

namespace opcompat {
namespace {

pb::FullTypeDef FullType(pb::FullTypeId id, std::initializer_list<pb::FullTypeDef> arguments = {}) {
  pb::FullTypeDef type;
  type.set_type_id(id);
  for (const pb::FullTypeDef& argument : arguments) *type.add_args() = argument;
  return type;
}

std::optional<pb::FullTypeId> FullTypeIdOf(Tokens argument) {
  const QualifiedName name = TakeName(argument);
  pb::FullTypeId id = pb::TFT_UNSET;
  if (name.empty() || !pb::FullTypeId_Parse(std::string(name.back()), &id)) return std::nullopt;
  return id;
}

// Returns a fixed type for a TFT_ id, and otherwise a type variable that refers to the named attr.
pb::FullTypeDef ElementType(Tokens argument, Constants& constants) {
  if (const std::optional<pb::FullTypeId> id = FullTypeIdOf(argument)) return FullType(*id);
  pb::FullTypeDef variable = FullType(pb::TFT_VAR);
  variable.set_s(constants.String(argument));
  return variable;
}

std::optional<pb::FullTypeDef> Construct(std::string_view function,
                                         const std::vector<Tokens>& arguments,
                                         Constants& constants) {
  const std::optional<pb::FullTypeId> id =
      arguments.empty() ? std::nullopt : FullTypeIdOf(arguments[0]);
  if (!id) return std::nullopt;
  if (function == "Nullary") return FullType(*id);
  if (function == "UnaryGeneric") return FullType(*id, {FullType(pb::TFT_ANY)});
  if (arguments.size() != 2) return std::nullopt;
  const pb::FullTypeDef element = ElementType(arguments[1], constants);
  const pb::FullTypeDef tensor = FullType(pb::TFT_TENSOR, {element});
  if (function == "Unary") return FullType(*id, {element});
  if (function == "UnaryTensorContainer") return FullType(*id, {tensor});
  if (function != "VariadicTensorContainer") return std::nullopt;
  return FullType(*id, {FullType(pb::TFT_FOR_EACH, {FullType(pb::TFT_PRODUCT), tensor, element})});
}

}  // namespace

void ApplyTypeConstructor(Tokens constructor, Constants& constants, pb::OpDef& op) {
  Tokens rest = constructor;
  const QualifiedName name = TakeName(rest);
  const std::optional<Tokens> arguments = name.empty() ? std::nullopt : Enclosed(rest, 0);
  if (arguments && (name.back() == "NoOp" || name.back() == "NoOutputs")) return;
  const std::optional<pb::FullTypeDef> type =
      arguments ? Construct(name.back(), SplitAt(*arguments, ","), constants) : std::nullopt;
  if (!type)
    throw Error("the type constructor {} is not one of TensorFlow's", Excerpt(constructor));
  if (op.output_arg().empty()) throw Error("it has a type constructor and no output");
  *op.mutable_output_arg(0)->mutable_experimental_full_type() = *type;
}

}  // namespace opcompat
