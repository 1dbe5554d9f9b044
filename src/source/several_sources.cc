// The methods of Sources that load several sources as one set of ops.

#include <utility>

#include "extract/extract_rules.h"
#include "source/sources.h"

namespace opcompat {

Registry Sources::LoadRegistry(const std::string& spelling) {
  return LoadRegistry(SplitSources(spelling));
}

Registry Sources::LoadRegistry(const SourceList& sources) {
  std::vector<Registry> parts;
  parts.reserve(sources.size());
  for (const std::string& source : sources) parts.push_back(LoadOneSource(source));
  RefuseDisagreement(parts);
  return CombineRegistries(std::move(parts));
}

Registry Sources::LoadRegistry(const FileTree& tree, const SourceList& paths) const {
  CppReading reading;
  Registry registry = LoadRegistry(tree, paths, options_.cpp, reading);
  Report(std::move(reading.findings));
  return registry;
}

Registry Sources::LoadRegistry(const FileTree& tree, const SourceList& paths,
                               const CppOptions& options, CppReading& reading) const {
  std::vector<Registry> parts;
  std::string why_empty = JoinSources(paths) + ": empty: it holds no ops";
  for (const std::string& path : paths) {
    // Each part has its own, and they are put together below.
    reading.unread = {};
    try {
      if (tree.Has(path)) parts.push_back(LoadRegistry(tree, path, options, reading));
    } catch (const NoOpsError& error) {
      why_empty = error.what();
      parts.emplace_back(tree.Label(path), std::vector<OpEntry>(),
                         std::make_shared<const UnreadOps>(reading.unread));
      Finding skipped =
          MakeFinding(kSourceSkipped, "", "", "this source has no ops", {tree.Label(path)});
      skipped.severity = Severity::kWarning;
      skipped.fix = "Take it off the list of sources.";
      if (paths.size() > 1) reading.findings.push_back(std::move(skipped));
    }
  }
  Registry all = CombineRegistries(std::move(parts));
  if (all.ops().empty()) throw NoOpsError("{}", why_empty);
  return all;
}

}  // namespace opcompat
