#include <array>
#include <nlohmann/json.hpp>

#include "compat/flags.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"
#include "registry/op_def.h"
#include "report/json_format.h"
#include "report/timeline/formats.h"

namespace opcompat {
namespace {

nlohmann::ordered_json ArgsAsJson(const ArgList& args) {
  auto json = nlohmann::ordered_json::array();
  for (const pb::ArgDef& arg : args) {
    json.push_back({{"name", arg.name()}, {"type", DescribeArgType(arg)}});
  }
  return json;
}

nlohmann::ordered_json AttrAsJson(const pb::AttrDef& attr) {
  nlohmann::ordered_json json{
      {"name", attr.name()}, {"type", attr.type()}, {"text", DescribeAttr(attr)}};
  if (attr.has_default_value()) json["default"] = DescribeAttrValue(attr.default_value());
  if (attr.has_minimum()) json["minimum"] = attr.minimum();
  if (IsTypeAttr(attr) && attr.has_allowed_values()) {
    json["dtypes"] = nlohmann::ordered_json::array();
    for (const pb::DataType dtype : AllowedDtypes(attr)) json["dtypes"].push_back(DtypeName(dtype));
  }
  return json;
}

nlohmann::ordered_json SignatureAsJson(const OpEntry& entry) {
  const pb::OpDef& op = *entry.def;
  nlohmann::ordered_json json{{"inputs", ArgsAsJson(op.input_arg())},
                              {"outputs", ArgsAsJson(op.output_arg())},
                              {"attrs", nlohmann::ordered_json::array()},
                              {"flags", FlagsOf(op)},
                              {"deprecation", nullptr}};
  for (const pb::AttrDef& attr : op.attr()) json["attrs"].push_back(AttrAsJson(attr));
  if (entry.unknown != nullptr) {
    json["unknown"] = {{"signature", entry.unknown->signature}, {"attrs", entry.unknown->attrs}};
  }
  if (op.has_deprecation()) {
    json["deprecation"] = {{"version", op.deprecation().version()},
                           {"explanation", op.deprecation().explanation()}};
  }
  return json;
}

nlohmann::ordered_json EventAsJson(const TimelineEvent& event) {
  // In the order of TimelineEvent::Kind.
  constexpr std::array kKindNames{"first-seen", "added", "changed", "removed", "returned"};
  nlohmann::ordered_json json{{"when", event.when},
                              {"event", kKindNames.at(static_cast<std::size_t>(event.kind))},
                              {"changes", nlohmann::ordered_json::array()}};
  if (event.is_dated) json["dated"] = true;
  for (const Finding& change : event.changes) json["changes"].push_back(ToJson(change));
  if (event.kind != TimelineEvent::Kind::kRemoved) json["signature"] = SignatureAsJson(event.op);
  return json;
}

nlohmann::ordered_json SuccessionAsJson(const Succession& step) {
  nlohmann::ordered_json json{{"from", step.from},
                              {"to", step.to},
                              {"attrs_to_inputs", step.attrs_to_inputs},
                              {"inputs_to_attrs", step.inputs_to_attrs}};
  if (!step.since.empty()) json["since"] = step.since;
  return json;
}

}  // namespace

nlohmann::ordered_json TimelineAsJson(const Timeline& timeline) {
  nlohmann::ordered_json json{
      {"schema", 1},
      {"op", timeline.op.name()},
      {"source", timeline.source},
      {"present", !timeline.missing_from},
      {"signature", SignatureAsJson(timeline.op)},
      {"timeline", nlohmann::ordered_json::array()},
      {"predecessor", timeline.predecessor ? SuccessionAsJson(*timeline.predecessor) : nullptr},
      {"successors", nlohmann::ordered_json::array()},
      {"notes", timeline.notes}};
  for (const TimelineEvent& event : timeline.events) json["timeline"].push_back(EventAsJson(event));
  for (const Succession& step : timeline.successors) {
    json["successors"].push_back(SuccessionAsJson(step));
  }
  return json;
}

}  // namespace opcompat
