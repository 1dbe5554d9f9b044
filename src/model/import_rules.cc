#include "model/import_rules.h"

#include <map>
#include <string_view>

#include "base/error.h"
#include "base/file.h"
#include "base/installation.h"
#include "base/text.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

// The cells of each row, by the first of them.
std::map<std::string, std::vector<std::string>> ReadBundledTable(std::string_view name) {
  const std::string text = ReadFile(BundledFile(name));
  std::map<std::string, std::vector<std::string>> rows;
  for (const std::string_view line :
       Split(std::string_view(text).substr(text.find('\n') + 1), '\n')) {
    const std::vector<std::string_view> cells = Split(Trim(line), '\t');
    rows[std::string(cells.at(0))] = {cells.begin(), cells.end()};
  }
  return rows;
}

}  // namespace

// A row holds from its release until the next row.
std::vector<ImportRules> BundledImportRules(const std::vector<Release>& releases) {
  const std::map<std::string, FunctionSupport> supports{
      {"refused", FunctionSupport::kRefused},
      {"not-callable", FunctionSupport::kNotCallable},
      {"not-checked", FunctionSupport::kNotChecked},
      {"instantiated", FunctionSupport::kInstantiated}};
  auto rows = ReadBundledTable("import-rules.tsv");
  std::vector<ImportRules> all;
  ImportRules rules;
  for (const Release& release : releases) {
    if (const auto row = rows.extract(release.version)) {
      rules.functions = supports.at(row.mapped().at(1));
      for (const std::string_view dtype : Split(row.mapped().at(2), ' ')) {
        if (dtype != "-") rules.dtypes.insert(DtypeFromName(dtype).value());
      }
    }
    all.push_back(rules);
  }
  if (!rows.empty())
    throw Error("import-rules.tsv names {}, which is not bundled", rows.begin()->first);
  return all;
}

const ShapeAttrs& BundledShapeAttrs() {
  static const ShapeAttrs kAttrs = [] {
    ShapeAttrs attrs;
    for (const auto& [op, cells] : ReadBundledTable("shape-attrs.tsv")) {
      for (const std::string_view attr : Split(cells.at(1), ' ')) attrs.emplace(op, attr);
    }
    return attrs;
  }();
  return kAttrs;
}

}  // namespace opcompat
