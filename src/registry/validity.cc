#include "registry/validity.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <memory_resource>
#include <optional>
#include <string>
#include <unordered_set>

#include "registry/attr_value.h"
#include "registry/dtype.h"
#include "registry/op_def.h"

namespace opcompat {

constexpr Rule kInvalidOp{
    .id = "invalid-op",
    .severity = Severity::kError,
    .why = "TensorFlow refuses to register the op, so no graph that uses it loads.",
    .example = "Input 'x: T' where there is no attr T",
    .fix = "Correct the definition as the message says.",
    .changelog = {.heading = "Invalid definitions",
                  .advice =
                      "TensorFlow refuses to register these ops: their definitions must be fixed."},
};

namespace {

using Fault = std::optional<std::string>;

// Internal names start with "_"; others are capitalised words, joined by ">" for a namespace.
bool IsValidOpName(std::string_view name) {
  if (IsInternalName(name)) return true;
  bool starts_word = true;
  for (const unsigned char letter : name) {
    const bool may_continue = std::isalnum(letter) != 0 || letter == '_' || letter == '>';
    if (starts_word ? std::isupper(letter) == 0 : !may_continue) return false;
    starts_word = letter == '>';
  }
  return !starts_word;
}

bool IsKnownAttrType(std::string_view type) {
  constexpr std::array<std::string_view, 8> kTypes{"string", "int",   "float",  "bool",
                                                   "type",   "shape", "tensor", "func"};
  if (type.starts_with("list(") && type.ends_with(')')) type = type.substr(5, type.size() - 6);
  return std::ranges::find(kTypes, type) != kTypes.end();
}

Fault FindAttrFault(const pb::AttrDef& attr) {
  if (DtypeFromShortName(attr.name())) return "is named like a dtype";
  if (!IsKnownAttrType(attr.type())) return fmt::format("has the unknown type '{}'", attr.type());
  const bool is_list = attr.type().starts_with("list(");
  if (attr.has_minimum()) {
    if (!is_list && attr.type() != "int") return "has a minimum, which only ints and lists can";
    if (is_list && attr.minimum() < 0) return "has a negative minimum length";
  } else if (attr.minimum() != 0) {
    return "has a minimum without has_minimum";
  }
  if (attr.has_allowed_values()) {
    const std::string list_type = is_list ? attr.type() : "list(" + attr.type() + ")";
    if (const auto fault = FindTypeFault(attr.allowed_values(), list_type)) {
      return "has a set of allowed values that " + fault->message;
    }
  }
  if (attr.has_default_value()) {
    if (const auto fault = FindValueFault(attr.default_value(), attr)) {
      return "has a default that " + fault->message;
    }
  }
  return std::nullopt;
}

Fault FindReferenceFault(const AttrIndex& attrs, const std::string& name, std::string_view type) {
  if (name.empty()) return std::nullopt;
  const pb::AttrDef* attr = attrs.Find(name);
  if (attr == nullptr) return fmt::format("refers to attr '{}', which does not exist", name);
  if (attr->type() != type) {
    return fmt::format("needs attr '{}' to be of type {}, not {}", name, type, attr->type());
  }
  if (type == "int" && (!attr->has_minimum() || attr->minimum() < 0)) {
    return fmt::format("has attr '{}' as its length, which needs a minimum of 0 or more", name);
  }
  return std::nullopt;
}

Fault FindArgFault(const pb::ArgDef& arg, const AttrIndex& attrs) {
  const auto type_count =
      std::ranges::count(std::array{arg.type() == pb::DT_INVALID, arg.type_attr().empty(),
                                    arg.type_list_attr().empty()},
                         false);
  if (type_count == 0) return "has no type";
  if (type_count > 1) return "has more than one of type, type_attr and type_list_attr";
  if (!arg.number_attr().empty() && !arg.type_list_attr().empty()) {
    return "has both number_attr and type_list_attr";
  }
  if (IsRefDtype(arg.type())) {
    return fmt::format("has type {}; use is_ref instead", DtypeName(arg.type()));
  }
  if (Fault fault = FindReferenceFault(attrs, arg.number_attr(), "int")) return fault;
  if (Fault fault = FindReferenceFault(attrs, arg.type_attr(), "type")) return fault;
  return FindReferenceFault(attrs, arg.type_list_attr(), "list(type)");
}

}  // namespace

Findings FindInvalidParts(const OpEntry& op) {
  const pb::OpDef& def = *op.def;
  Findings findings;
  const auto report = [&](const std::string& subject, std::string message, Location location) {
    findings.push_back(
        MakeFinding(kInvalidOp, def.name(), subject, std::move(message), std::move(location)));
    findings.back().backward = findings.back().forward = false;
  };
  if (!IsValidOpName(def.name())) {
    report("", def.name().empty() ? "the op has no name" : "the name is not in CamelCase",
           op.location);
  }

  const AttrIndex attrs(def);
  std::array<std::byte, 2048> stack_space;
  std::pmr::monotonic_buffer_resource memory(stack_space.data(), stack_space.size());
  std::pmr::unordered_set<std::string_view> names(&memory);
  const auto check = [&](std::string_view kind, const auto& parts, auto locate, auto find_fault) {
    for (int i = 0; i < parts.size(); ++i) {
      const std::string& name = parts[i].name();
      const Fault fault =
          names.insert(name).second ? find_fault(parts[i]) : "has the name of another attr or arg";
      if (fault) report(name, fmt::format("{} '{}' {}", kind, name, *fault), (op.*locate)(i));
    }
  };
  const auto find_arg_fault = [&](const pb::ArgDef& arg) { return FindArgFault(arg, attrs); };
  check("attr", def.attr(), &OpEntry::AttrLocation, FindAttrFault);
  check("input", def.input_arg(), &OpEntry::InputLocation, find_arg_fault);
  check("output", def.output_arg(), &OpEntry::OutputLocation, find_arg_fault);
  return findings;
}

}  // namespace opcompat
