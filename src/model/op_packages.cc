#include "model/op_packages.h"

#include <algorithm>
#include <vector>

#include "base/installation.h"
#include "base/tsv.h"

namespace opcompat {
namespace {

struct PackagedOps {
  // An op's name, or the start of names followed by `*`.
  std::string pattern{};
  OpPackage package{};
};

const std::vector<PackagedOps>& AllPackagedOps() {
  static const std::vector<PackagedOps> kRows = [] {
    std::vector<PackagedOps> rows;
    for (const TsvRow& row : ReadTsv(BundledFile("op-packages.tsv"), {"op", "package", "module"})) {
      rows.push_back({row.at("op"), {row.at("package"), row.at("module")}});
    }
    return rows;
  }();
  return kRows;
}

}  // namespace

const OpPackage* FindPackageOf(const std::string& op) {
  for (const auto& [pattern, package] : AllPackagedOps()) {
    const std::string_view start = std::string_view(pattern).substr(0, pattern.find('*'));
    if (op == pattern || (start != pattern && op.starts_with(start))) return &package;
  }
  return nullptr;
}

std::string FindAddonsTwin(const std::string& op, const Target& target) {
  const std::string prefix = "Addons>";
  const std::string twin = op.starts_with(prefix) ? op.substr(prefix.size()) : prefix + op;
  const bool exists = target.FindOp(twin) != nullptr ||
                      std::ranges::count(AllPackagedOps(), twin, &PackagedOps::pattern) > 0;
  return exists ? twin : "";
}

}  // namespace opcompat
