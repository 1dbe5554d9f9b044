#include "commands/gate/hidden_ops.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/name_list.h"
#include "base/text.h"
#include "extract/extract_rules.h"
#include "registry/unread_ops.h"

namespace opcompat {
namespace {

// Each macro with the highest value that any condition asks for, or with "" if none asks for one.
std::map<std::string, std::string> MacrosToDefine(const std::vector<HiddenOp>& hidden) {
  const auto rank = [](const std::string& value) {
    return value.empty() ? -2 : ParseInteger<long>(value).value_or(-1);
  };
  std::map<std::string, std::string> macros;
  for (const HiddenOp& op : hidden) {
    if (op.is_absent) continue;
    for (const std::string& define : op.defines) {
      const std::size_t equals = define.find('=');
      const std::string value = equals == std::string::npos ? "" : define.substr(equals + 1);
      std::string& highest = macros[define.substr(0, equals)];
      if (rank(value) > rank(highest)) highest = value;
    }
  }
  return macros;
}

struct HiddenOpsSummary {
  // Its message is like "undefined macros hide 18 ops and rename 2 ops".
  Finding finding{};
  // "-D HAVE_NCCL -D VERSION=2100". It is empty if only missing headers are the cause.
  std::string flags{};
  bool has_renamed_ops = false;
};

std::optional<HiddenOpsSummary> SummarizeHiddenOps(const Registry& registry) {
  if (registry.unread() == nullptr) return std::nullopt;
  std::vector<HiddenOp> all = registry.unread()->hidden;
  std::erase_if(all, [](const HiddenOp& op) { return op.is_absent; });
  if (all.empty()) return std::nullopt;
  std::set<std::string> hidden, renamed, changed;
  for (const HiddenOp& op : all) {
    if (registry.Find(op.name) != nullptr) {
      changed.insert(op.name);
    } else {
      (op.visible_name.empty() ? hidden : renamed)
          .insert(op.visible_name.empty() ? op.name : op.visible_name);
    }
  }
  const bool has_nameless = hidden.erase("") > 0;

  HiddenOpsSummary summary;
  std::vector<std::string> effects;
  std::vector<Detail> details;
  const auto add = [&](const char* verb, const char* label, const std::set<std::string>& ops) {
    if (ops.empty()) return;
    effects.push_back(fmt::format("{} {}", verb, Count(ops.size(), "op")));
    details.push_back({label, JoinFirstFew({ops.begin(), ops.end()}, 6)});
  };
  add("hide", "hidden", hidden);
  add("rename", "renamed", renamed);
  add("change", "changed", changed);
  if (has_nameless) effects.emplace_back("hide registrations that cannot be read");
  summary.has_renamed_ops = !renamed.empty();

  std::vector<std::string> flags;
  for (const auto& [macro, value] : MacrosToDefine(all))
    flags.push_back("-D " + ShellQuote(value.empty() ? macro : Join({macro, value}, "=")));
  summary.flags = Join(flags, " ");
  if (!flags.empty()) details.push_back({"try", summary.flags});
  summary.finding =
      MakeFinding(kRegistrationUndecided, "", "",
                  (flags.empty() ? "missing headers " : "undefined macros ") + JoinWithAnd(effects),
                  all[0].location);
  summary.finding.details = std::move(details);
  return summary;
}

}  // namespace

std::optional<std::string> NoteOnHiddenOps(const Registry& registry) {
  const std::optional<HiddenOpsSummary> summary = SummarizeHiddenOps(registry);
  if (!summary) return std::nullopt;
  return fmt::format(
      "Not checked against a history: {}.{}", summary->finding.message,
      summary->flags.empty() ? "" : " If your build has them, try: " + summary->flags);
}

Findings WithHiddenOpsSummarized(Findings reading, const Registry& registry,
                                 const std::string& config_path) {
  for (Finding& finding : reading)
    finding.severity = std::min(finding.severity, Severity::kWarning);
  std::optional<HiddenOpsSummary> summary = SummarizeHiddenOps(registry);
  if (!summary || summary->flags.empty()) return reading;
  const std::map<std::string, std::string> macros = MacrosToDefine(registry.unread()->hidden);
  std::erase_if(reading, [&](const Finding& finding) {
    return finding.rule == &kRegistrationUndecided && macros.contains(finding.subject);
  });
  summary->finding.fix = fmt::format(
      "The history lacks what these flags would give. If your build has any of them, {}, with your "
      "build's values.",
      summary->has_renamed_ops
          ? fmt::format("delete {} and the new history, and run `opcompat init` again with them",
                        config_path)
          : fmt::format("add them to [cpp] define in {} and run `opcompat update`", config_path));
  reading.insert(reading.begin(), std::move(summary->finding));
  return reading;
}

}  // namespace opcompat
