#include "support/tensorflow_changes.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "support/files.h"

namespace opcompat {

Names OpsInCell(const std::string& cell) {
  Names ops;
  for (const std::string_view op : Split(cell, ',')) ops.emplace(op);
  ops.erase("-");
  return ops;
}

Names OpsWithErrors(const nlohmann::json& report, bool rewritten) {
  Names ops;
  for (const nlohmann::json& finding : report.at("findings")) {
    if (finding["severity"] != "error" || (finding["rule"] == "history-rewritten") != rewritten)
      continue;
    ops.insert(finding["op"].get<std::string>());
  }
  return ops;
}

Names DtypeAndOpChanges(const nlohmann::json& report) {
  Names changes;
  for (const nlohmann::json& finding : report.at("findings")) {
    const std::string rule = finding["rule"];
    if (!rule.starts_with("dtype-") && !rule.starts_with("op-")) continue;
    const std::string subject = finding["subject"];
    changes.insert(Join({finding["op"], rule, subject.empty() ? "-" : subject}, " "));
  }
  return changes;
}

Names HalfAndBfloat16Changes() {
  Names changes;
  for (const TsvRow& row : ReadTsv(SharedPath("samples/half-and-bfloat16.expected.tsv"))) {
    changes.insert(Join({row.at("op"), row.at("rule"), row.at("subject")}, " "));
  }
  return changes;
}

Names MultiDeviceIteratorChanges() {
  Names changes;
  for (const char* suffix :
       {"", "FromStringHandle", "GetNextFromShard", "Init", "ToStringHandle"}) {
    changes.insert(std::string("info op-added MultiDeviceIterator") + suffix);
  }
  return changes;
}

}  // namespace opcompat
