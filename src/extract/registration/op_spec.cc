#include "extract/registration/op_spec.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "extract/registration/spec_scanner.h"
#include "extract/registration/spec_value.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

std::optional<pb::DataType> FindDtype(std::string_view name, const BuildDtypes& dtypes) {
  const auto own = dtypes.fork_names.find(name);
  return own == dtypes.fork_names.end() ? DtypeFromShortName(name) : own->second;
}

bool AllowTypeClass(std::string_view name, const BuildDtypes& dtypes, AttrSpec& spec) {
  if (name == "numerictype") name = "numbertype";
  if (name == "realnumerictype") name = "realnumbertype";
  const auto found = std::ranges::find(kTypeClasses, name, &TypeClass::spec_name);
  if (name.empty() || found == kTypeClasses.end()) return false;
  spec.type_classes.emplace_back(found->function);
  pb::AttrValue::ListValue& allowed = *spec.def.mutable_allowed_values()->mutable_list();
  for (const pb::DataType dtype : dtypes.classes.at(spec.type_classes.back()))
    allowed.add_type(dtype);
  return true;
}

void AllowDtypes(SpecScanner& scanner, const BuildDtypes& dtypes, AttrSpec& spec) {
  const std::string_view name = scanner.TakeWord();
  scanner.Require(!name.empty(), "a dtype");
  if (const std::optional<pb::DataType> dtype = FindDtype(name, dtypes)) {
    // A fork that names a dtype so must have changed the builder too.
    if (name.find('_') != std::string_view::npos && !dtypes.fork_names.contains(name))
      throw Error("TensorFlow cannot read '{}' in braces, where it takes no underscore", name);
    spec.def.mutable_allowed_values()->mutable_list()->add_type(*dtype);
  } else if (!AllowTypeClass(name, dtypes, spec)) {
    std::vector<std::string> known;
    for (const pb::DataType other : AllDtypes()) known.push_back(DtypeShortName(other));
    const std::string nearest = DidYouMean(name, known);
    if (nearest.empty() && dtypes.has_every_name) {
      spec.def.mutable_allowed_values()->mutable_list();
      spec.missing_dtypes.emplace_back(name);
      return;
    }
    throw Error("'{}' is not a dtype{}", name,
                nearest.empty() ? "; if your fork has it, say so with -D DT_" +
                                      boost::to_upper_copy(std::string(name))
                                : nearest);
  }
}

// Consumes and returns the attr's element type, and sets the allowed values of `attr`.
std::string_view TakeElementType(SpecScanner& scanner, const BuildDtypes& dtypes, AttrSpec& spec) {
  static const std::set<std::string_view> kPlainTypes{"string", "int",   "float",  "bool",
                                                      "type",   "shape", "tensor", "func"};
  if (!scanner.Take("{")) {
    const SpecScanner start = scanner;
    const std::string_view word = scanner.TakeWord();
    // TensorFlow knows this second name only in braces.
    if (word != "realnumerictype" && AllowTypeClass(word, dtypes, spec)) return "type";
    start.Require(kPlainTypes.contains(word), "an attr type");
    return word;
  }
  const bool holds_strings = scanner.IsAtQuote();
  bool has_comma = true;
  do {
    scanner.Require(has_comma, "',' or '}'");
    if (holds_strings) {
      spec.def.mutable_allowed_values()->mutable_list()->add_s(scanner.TakeString());
    } else {
      AllowDtypes(scanner, dtypes, spec);
    }
    has_comma = scanner.Take(",");
  } while (!scanner.Take("}"));
  return holds_strings ? "string" : "type";
}

}  // namespace

AttrSpec ParseAttrSpec(std::string_view text, const BuildDtypes& dtypes) {
  SpecScanner scanner(text);
  AttrSpec spec;
  pb::AttrDef& attr = spec.def;
  attr.set_name(std::string(scanner.TakeLabel()));
  scanner.Require(!attr.name().empty(), "'name:'");
  const bool is_list = scanner.TakeOpening("list");
  const std::string element_type(TakeElementType(scanner, dtypes, spec));
  if (is_list) scanner.Require(scanner.Take(")"), "')'");
  attr.set_type(is_list ? "list(" + element_type + ")" : element_type);
  if ((is_list || element_type == "int") && scanner.Take(">=")) {
    attr.set_has_minimum(true);
    attr.set_minimum(scanner.TakeInteger());
  }
  if (scanner.Take("=")) {
    *attr.mutable_default_value() = ParseSpecValue(scanner.rest(), element_type, is_list, dtypes);
  } else {
    scanner.Require(scanner.rest().empty(), "'=' or nothing more");
  }
  return spec;
}

pb::ArgDef ParseArgSpec(std::string_view spec, const AttrIndex& attrs, const BuildDtypes& dtypes) {
  SpecScanner scanner(spec);
  pb::ArgDef arg;
  arg.set_name(std::string(scanner.TakeLabel()));
  scanner.Require(!arg.name().empty(), "'name:'");
  if (arg.name() != Lowercase(arg.name())) throw Error("its name may have no capital letters");
  arg.set_is_ref(scanner.TakeOpening("Ref"));
  std::string type(scanner.TakeWord());
  if (!type.empty() && scanner.Take("*")) {
    arg.set_number_attr(type);
    type = scanner.TakeWord();
  }
  scanner.Require(!type.empty(), "a dtype or an attr");
  if (arg.is_ref()) scanner.Require(scanner.Take(")"), "')'");
  scanner.Require(scanner.rest().empty(), "nothing more");

  const pb::AttrDef* attr = attrs.Find(type);
  if (const std::optional<pb::DataType> dtype = FindDtype(type, dtypes)) {
    arg.set_type(*dtype);
  } else if (attr != nullptr && attr->type() == "list(type)") {
    arg.set_type_list_attr(type);
  } else {
    arg.set_type_attr(type);
  }
  return arg;
}

}  // namespace opcompat
