#include "kernels/case_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "kernels/core/case_json.h"
#include "pbtxt/archives.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

std::vector<Tensor> CaseTensors(const nlohmann::json& object, const char* key) {
  std::vector<Tensor> tensors;
  for (const nlohmann::json& tensor : kernels::Member(object, key, "array")) {
    try {
      tensors.push_back(kernels::TensorFromJson(tensor));
    } catch (const Error& error) {
      throw Error("{}[{}]: {}", key, tensors.size(), error.what());
    }
  }
  return tensors;
}

RecordedCase CaseFromJson(const nlohmann::json& object) {
  RecordedCase recorded{.op = kernels::Member(object, "op", "string").get<std::string>()};
  if (object.contains("attrs")) {
    for (const auto& attr : kernels::Member(object, "attrs", "object").items()) {
      recorded.attrs.emplace(attr.key(), kernels::AttrFromJson(attr.value()));
    }
  }
  recorded.inputs = CaseTensors(object, "inputs");
  if (object.contains("error") == object.contains("outputs")) {
    throw Error("a case must have either 'outputs' or 'error'");
  }
  if (object.contains("error")) {
    recorded.error = kernels::Member(object, "error", "string").get<std::string>();
  } else {
    recorded.outputs = CaseTensors(object, "outputs");
  }
  return recorded;
}

// `line` is a part of `text`.
RecordedCase ParseCaseLine(std::string_view line, std::string_view text, const Location& location) {
  const auto limit_depth = [](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) {
    if (depth > kMaxNesting) throw Error("nested deeper than the limit of {} levels", kMaxNesting);
    return true;
  };
  try {
    return CaseFromJson(nlohmann::json::parse(line, limit_depth));
  } catch (const nlohmann::json::parse_error& error) {
    const std::size_t column = std::min(error.byte - 1, line.size());
    throw ErrorAt(location.path, text, line.data() - text.data() + column,
                  "this is not JSON; a case file has one whole object a line");
  } catch (const nlohmann::json::out_of_range&) {
    throw Error("{}: a number is too large", Printable(ToString(location)));
  } catch (const Error& error) {
    throw Error("{}: {}", Printable(ToString(location)), error.what());
  }
}

}  // namespace

std::vector<RecordedCase> ParseCases(std::string_view bytes, const std::string& path) {
  RefuseArchive(bytes, path);
  const std::string_view text = AsText(bytes, path);
  std::vector<RecordedCase> cases;
  Location location{.path = path};
  for (const std::string_view line : Split(text, '\n')) {
    ++location.line;
    if (Trim(line).empty()) continue;
    cases.push_back(ParseCaseLine(line, text, location));
    cases.back().location = location;
  }
  return cases;
}

std::vector<RecordedCase> ReadCases(const std::string& path) {
  return ParseCases(ReadFile(path), DisplayPath(path));
}

std::string FormatCase(const RecordedCase& recorded) {
  using nlohmann::ordered_json;
  const auto to_array = [](const std::vector<Tensor>& tensors) {
    ordered_json array = ordered_json::array();
    for (const Tensor& tensor : tensors) array.push_back(kernels::TensorToJson(tensor));
    return array;
  };
  ordered_json object{{"op", recorded.op}, {"attrs", ordered_json::object()}};
  for (const auto& [name, value] : recorded.attrs)
    object["attrs"][name] = kernels::AttrToJson(value);
  object["inputs"] = to_array(recorded.inputs);
  if (recorded.error) {
    object["error"] = *recorded.error;
  } else {
    object["outputs"] = to_array(recorded.outputs);
  }
  try {
    return object.dump() + "\n";
  } catch (const ordered_json::type_error&) {
    return "";
  }
}

OpCall CallOf(const RecordedCase& recorded, const pb::OpDef& op) {
  AttrMap attrs = recorded.attrs;
  for (auto& [name, value] : attrs) {
    if (const pb::AttrDef* attr = FindAttr(op, name))
      value = kernels::AsAttrType(value, attr->type());
  }
  return MakeCall(op, std::move(attrs), recorded.inputs);
}

RecordedCase CaseOf(const OpCall& call) {
  RecordedCase recorded{
      .op = std::string(call.node.op->name()), .attrs = call.node.attrs, .inputs = call.inputs};
  for (const pb::AttrDef& attr : call.node.op->attr()) {
    if (attr.has_default_value()) recorded.attrs.emplace(attr.name(), attr.default_value());
  }
  return recorded;
}

}  // namespace opcompat
