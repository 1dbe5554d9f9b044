#include "model/import_rules.h"

#include <map>
#include <string_view>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "base/tsv.h"
#include "registry/dtype.h"

namespace opcompat {

// A row of the table applies from its release until the release of the next row.
std::vector<ImportRules> BundledImportRules(const std::vector<Release>& releases) {
  const std::map<std::string, FunctionSupport> supports{
      {"refused", FunctionSupport::kRefused},
      {"not-callable", FunctionSupport::kNotCallable},
      {"not-checked", FunctionSupport::kNotChecked},
      {"instantiated", FunctionSupport::kInstantiated}};
  std::map<std::string, TsvRow> rows;
  for (const TsvRow& row :
       ReadTsv(BundledFile("import-rules.tsv"), {"since", "functions", "new_dtypes"})) {
    rows.emplace(row.at("since"), row);
  }
  std::vector<ImportRules> all;
  ImportRules rules;
  for (const Release& release : releases) {
    if (const auto row = rows.extract(release.version)) {
      rules.functions = supports.at(row.mapped().at("functions"));
      for (const std::string_view dtype : Split(row.mapped().at("new_dtypes"), ' ')) {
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
    for (const TsvRow& row : ReadTsv(BundledFile("shape-attrs.tsv"), {"op", "attrs"})) {
      for (const std::string_view attr : Split(row.at("attrs"), ' ')) {
        attrs.emplace(row.at("op"), attr);
      }
    }
    return attrs;
  }();
  return kAttrs;
}

}  // namespace opcompat
