#include "coverage/name_table.h"

#include "base/installation.h"
#include "base/text.h"
#include "base/tsv.h"

namespace opcompat {

NameTable BundledNameTable() {
  NameTable table;
  for (const TsvRow& row : ReadTsv(BundledFile("tflite-names.tsv"), {"name", "ops"})) {
    std::vector<std::string>& ops = table[row.at("name")];
    for (const std::string_view op : Split(row.at("ops"), ',')) {
      if (op != "-") ops.emplace_back(op);
    }
  }
  return table;
}

std::vector<std::string> OpsNamedBy(const std::string& name, const NameTable& table) {
  const auto found = table.find(name);
  return found == table.end() ? std::vector{name} : found->second;
}

}  // namespace opcompat
