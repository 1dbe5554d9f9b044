#include "compat/unknown_field_rules.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <set>

#include "base/text.h"
#include "compat/families/rule_families.h"
#include "pbtxt/unknown_fields.h"

namespace opcompat {

constexpr Rule kUnknownField{
    .id = "unknown-field",
    .severity = Severity::kWarning,
    .why =
        "The field belongs to a fork or a newer TensorFlow, or is misspelt. It is kept and "
        "compared as text, but its meaning is not checked.",
    .example = "An op has 'is_pure: true'",
    .fix = "Correct the name if it is misspelt; else waive this finding.",
};

constexpr Rule kUnknownFieldChanged{
    .id = "unknown-field-changed",
    .severity = Severity::kWarning,
    .why =
        "There is no telling what the field does to graphs, so the change is not known to be "
        "safe.",
    .example = "'is_pure: true' becomes 'is_pure: false'",
    .fix = "Judge the change yourself.",
};

RuleList UnknownFieldRules() {
  static constexpr std::array kRules{&kUnknownField, &kUnknownFieldChanged};
  return kRules;
}

namespace {

// The text of each unknown field, by the attr or arg that holds it ("" for the op) and its path.
using UnknownTexts = std::map<std::pair<std::string, std::string>, std::string>;

UnknownTexts UnknownTextsOf(const OpEntry& op) {
  UnknownTexts texts;
  if (!op.may_have_unknown_fields || FindUnknownFields(*op.def).empty()) return texts;
  const auto collect = [&](const std::string& subject, const google::protobuf::Message& part) {
    for (const UnknownField& field : FindUnknownFields(part)) {
      std::string& text = texts[{subject, field.path}];
      text += (text.empty() ? "" : " ") + field.text;
    }
  };
  for (const pb::ArgDef& arg : op.def->input_arg()) collect(arg.name(), arg);
  for (const pb::ArgDef& arg : op.def->output_arg()) collect(arg.name(), arg);
  for (const pb::AttrDef& attr : op.def->attr()) collect(attr.name(), attr);
  pb::OpDef rest = *op.def;
  rest.clear_input_arg();
  rest.clear_output_arg();
  rest.clear_attr();
  collect("", rest);
  return texts;
}

}  // namespace

void FindUnknownFieldChanges(OpChange& change, const OpEntry& before) {
  UnknownTexts old_texts = UnknownTextsOf(before);
  UnknownTexts new_texts = UnknownTextsOf(change.entry);
  for (const auto& [key, text] : old_texts) new_texts.try_emplace(key);
  const auto describe = [](const std::string& text) {
    return text.empty() ? "absent" : "'" + Abbreviate(text, 200) + "'";
  };
  for (const auto& [key, text] : new_texts) {
    if (old_texts[key] == text) continue;
    change.Add(kUnknownFieldChanged, Breaks::kBoth, key.first,
               fmt::format("unknown field '{}' went from {} to {}", key.second,
                           describe(old_texts[key]), describe(text)),
               change.entry.LocationOf(key.first));
  }
}

Findings FindUnknownFieldsIn(const Registry& registry) {
  Findings findings;
  std::set<std::string> named;
  for (const OpEntry& op : registry.ops()) {
    for (const auto& [key, text] : UnknownTextsOf(op)) {
      if (!named.insert(key.second).second) continue;
      findings.push_back(MakeFinding(
          kUnknownField, op.name(), key.first,
          fmt::format("unknown field '{}' is compared as text only, here and in any other op",
                      key.second),
          op.LocationOf(key.first)));
    }
  }
  return findings;
}

}  // namespace opcompat
