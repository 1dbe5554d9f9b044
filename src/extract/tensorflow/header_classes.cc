#include "extract/tensorflow/header_classes.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "extract/evaluate/statements.h"
#include "extract/extract_rules.h"
#include "extract/preprocess/prelude.h"
#include "extract/preprocess/preprocessor.h"
#include "extract/reading_cache.h"
#include "extract/tensorflow/dtype_reader.h"

namespace opcompat {
namespace {

// Whether the #if at `line`, in any of its branches, has a part of a type class or of a macro that
// one could use.
bool EnclosesDtypeSet(const SourceFile& file, int line) {
  int depth = 0;
  auto next = std::ranges::upper_bound(file.lines, line, {}, &SourceLine::number);
  for (; next != file.lines.end() && depth >= 0; ++next) {
    depth +=
        static_cast<int>(next->OpensCondition()) - static_cast<int>(next->directive == "endif");
    if (Mentions(next->tokens, "ToSet") || Mentions(next->tokens, "DataTypeVector")) return true;
  }
  return false;
}

Findings ReportOpenConditions(const Expansion& expansion, const SourceFile& file) {
  // These choose the smaller classes of a mobile build, which is not what anybody means by default.
  static const std::set<std::string> kMobileMacros{"IS_MOBILE_PLATFORM",
                                                   "SUPPORT_SELECTIVE_REGISTRATION", "__ANDROID__",
                                                   "__ANDROID_TYPES_FULL__"};
  Findings findings;
  for (const OpenCondition& condition : expansion.open_conditions) {
    if (condition.file != file.number || !EnclosesDtypeSet(file, condition.line)) continue;
    for (const std::string& macro : condition.macros) {
      if (kMobileMacros.contains(macro)) continue;
      findings.push_back(
          MakeFinding(kRegistrationUndecided, "", macro,
                      fmt::format("a type class depends on {}, which is not defined", macro),
                      {file.label, condition.line}));
    }
  }
  return findings;
}

HeaderClasses ReadClassesOfFile(const SourceSet& files, const SourceFile& file) {
  const Expansion expansion = Preprocessor(files).Expand(file);
  if (!expansion.errors.empty()) {
    const Unreadable& error = expansion.errors[0];
    return {.findings = {ReportUnreadClass("each type class", error.reason, error.location)}};
  }

  HeaderClasses read{.findings = ReportOpenConditions(expansion, file)};
  Constants constants(expansion.tokens, file, files);
  const Definitions& definitions = constants.names().definitions();
  const BuildDtypes none;
  for (const TypeClass& type_class : kTypeClasses) {
    const std::string constant = "k" + std::string(type_class.function);
    std::vector<const Definition*> found = definitions.Find({type_class.function}, "::tensorflow");
    if (found.empty()) found = definitions.Find({constant}, "::tensorflow");
    if (found.empty() || found[0]->value.empty()) continue;
    try {
      if (found.size() > 1) throw Error("it has several definitions");
      constants.MoveTo(found[0]->Inside());
      read.classes.emplace(type_class.function,
                           DtypeReader(constants, none).OfValue(found[0]->value));
    } catch (const Error& error) {
      if (type_class.spec_name.empty()) continue;
      read.findings.push_back(ReportUnreadClass(type_class.spec_name, error.what(),
                                                files.LocationOf(found[0]->value[0])));
    }
  }
  read.consulted.beside_headers = constants.names().headers_followed();
  return read;
}

}  // namespace

Finding ReportUnreadClass(std::string_view name, std::string_view reason, Location location) {
  Finding finding = MakeFinding(
      kRegistrationUndecided, "", std::string(name),
      fmt::format("cannot read {}, so a release's dtypes stand in for it: {}", name, reason),
      std::move(location));
  finding.fix = "Write it as a union of ToSet(DT_...), or check the built library instead.";
  return finding;
}

HeaderClasses ReadHeaderClasses(const CppSources& sources, const SourceTree::Path& path) {
  SourceSet files(sources.tree, {path}, sources.include_folders, MakePrelude(sources.defines),
                  TextsOf(sources));
  const SourceFile& file = *files.given().at(0);
  files.KeepCodeOf(file);
  const auto read = [&] { return ReadClassesOfFile(files, file); };
  return sources.cache == nullptr ? read() : sources.cache->ClassesOf(files, file, read);
}

}  // namespace opcompat
