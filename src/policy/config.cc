#include "policy/config.h"

#include "base/text.h"
#include "extract/preprocess/prelude.h"
#include "kernels/kernels.h"
#include "policy/all_rules.h"
#include "policy/config_table.h"
#include "policy/inputs_config.h"

namespace opcompat {
namespace {

std::map<const Rule*, std::optional<Severity>> ReadSeverities(const ConfigTable& table) {
  std::map<const Rule*, std::optional<Severity>> severities;
  for (const std::string& id : table.Keys()) {
    const Rule* rule = FindRule(id);
    if (rule == nullptr) throw table.ErrorAtKey(id, DescribeUnknownRule(id));
    const std::string name = table.String(id);
    severities[rule] = SeverityFromName(name);
    if (severities[rule] || name == "off") continue;
    const std::vector<std::string> names{"error", "warning", "info", "off"};
    const std::string nearest = DidYouMean(name == "warn" ? "warning" : name, names);
    throw table.ErrorAtKey(
        id, fmt::format("unknown severity '{}'{}", name,
                        nearest.empty() ? "; there are " + JoinWithAnd(names) : nearest));
  }
  return severities;
}

void ReadCppSettings(const ConfigTable& table, Config& config) {
  config.include_folders = table.Paths("include");
  config.defines = table.Strings("define");
  config.excludes = table.Strings("exclude");
  config.excluded_ops = table.Strings("exclude_ops");
  config.release = table.String("tf");
  for (const std::string& define : config.defines) {
    if (!IsValidDefine(define)) throw table.ErrorAtKey("define", DescribeInvalidDefine(define));
  }
}

void ReadCoverageSettings(const ConfigTable& table, Config& config) {
  config.kernels = table.Sources("kernels");
  config.list = table.Path("list");
  const ConfigTable names = table.Table("names");
  for (const std::string& name : names.Keys()) config.names[name] = names.Strings(name);
}

std::map<std::string, std::string> ReadReferences(const ConfigTable& table) {
  std::map<std::string, std::string> references;
  for (const std::string& op : table.Keys()) {
    const std::string& reference = references[op] = table.String(op);
    if (FindKernel(op)) throw table.ErrorAtKey(op, op + " has a reference kernel of its own");
    if (FindKernel(reference)) continue;
    throw table.ErrorAtKey(op, fmt::format("there is no reference kernel for '{}'{}", reference,
                                           DidYouMean(reference, KernelOps())));
  }
  return references;
}

}  // namespace

Config ParseConfig(std::string_view bytes, const std::string& label, const std::string& folder) {
  const ConfigTable top = ConfigTable::Parse(bytes, label, folder);
  Config config{.label = label};
  config.ops = top.Sources("ops");
  config.history = top.Source("history");
  config.models = top.Paths("models");
  config.severities = ReadSeverities(top.Table("severity"));
  for (const ConfigTable& table : top.Tables("waiver")) config.waivers.push_back(ReadWaiver(table));
  ReadCppSettings(top.Table("cpp"), config);
  ReadCoverageSettings(top.Table("coverage"), config);
  config.behaves_as = ReadReferences(top.Table("behaves_as"));
  const ConfigTable inputs = top.Table("inputs");
  config.stated_inputs = ReadStatedInputs(inputs);
  for (const auto& [op, stated] : config.stated_inputs) {
    if (config.behaves_as.contains(op))
      throw inputs.ErrorAtKey(op,
                              op + " is in [behaves_as], and gets the inputs of that reference");
  }
  top.RefuseUnknownKeys();
  return config;
}

}  // namespace opcompat
