#include "coverage/name_table.h"

#include "base/error.h"
#include "base/file.h"
#include "base/installation.h"
#include "base/text.h"

namespace opcompat {

NameTable ParseNameTable(std::string_view text, const std::string& path) {
  NameTable table;
  const std::vector<std::string_view> lines = Split(text, '\n');
  for (std::size_t index = 1; index < lines.size(); ++index) {
    const std::vector<std::string_view> fields = Split(Trim(lines[index]), '\t');
    if (fields.size() != 2)
      throw Error("{}:{}: expected a name, a tab and its ops", path, index + 1);
    std::vector<std::string>& ops = table[std::string(fields[0])];
    for (const std::string_view op : Split(fields[1], ',')) {
      if (op != "-") ops.emplace_back(op);
    }
  }
  return table;
}

NameTable BundledNameTable() {
  const std::string path = BundledFile("tflite-names.tsv");
  return ParseNameTable(ReadFile(path), path);
}

std::vector<std::string> OpsNamedBy(const std::string& name, const NameTable& table) {
  const auto found = table.find(name);
  return found == table.end() ? std::vector{name} : found->second;
}

}  // namespace opcompat
