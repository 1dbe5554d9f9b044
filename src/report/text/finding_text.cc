#include "report/text/finding_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/name_list.h"
#include "base/text.h"
#include "policy/policy.h"
#include "report/grouping.h"
#include "report/summary.h"
#include "report/text/wrap.h"

namespace opcompat {
namespace {

constexpr std::size_t kDetailIndent = 4;
// The limits of a report without --verbose.
constexpr std::size_t kMostLinesOfValue = 2;
constexpr std::size_t kMostNamesInGroup = 20;
constexpr std::size_t kMostDetailedOfRule = 5;

class TextFindingWriter {
 public:
  TextFindingWriter(const Findings& findings, const Palette& palette, bool is_verbose)
      : palette_(palette), is_verbose_(is_verbose) {
    // Editors need the path wherever there is a line to jump to.
    const auto has_line = [](const Finding& finding) { return finding.location.line > 0; };
    if (std::ranges::none_of(findings, has_line)) shared_path_ = SharedPathOf(findings);
  }

  const std::string& shared_path() const { return shared_path_; }
  bool has_left_out() const { return has_left_out_; }

  std::string List(const FindingRefs& findings) {
    std::string text;
    std::vector<Detail> previous_advice;
    if (!is_verbose_ && std::ranges::any_of(findings, &Finding::is_minor)) has_left_out_ = true;
    for (const FindingRefs& group : GroupRepeats(findings, is_verbose_)) {
      const Finding& first = *group.front();
      text += group.size() == 1 ? HeadLine(first) : GroupHeadLine(group);
      std::vector<Detail> advice;
      if (first.severity != Severity::kInfo) advice = AdviceOn(first);
      // If consecutive findings have the same advice, it is printed only once.
      const bool is_repeated = !is_verbose_ && advice == previous_advice;
      previous_advice = advice;
      if (is_repeated) advice.clear();
      text += Explanation(DetailsToShow(group), advice);
    }
    return text;
  }

  std::string Waived(const FindingRefs& findings) const {
    std::string text;
    for (const Finding* finding : findings) {
      text += UncountedLine("waived:", fmt::format("{} [{}] ({})", Headline(*finding),
                                                   finding->rule->id, finding->waiver_reason));
    }
    return text;
  }

  // Problems with the config are always listed in full. For other errors only the op is named, and
  // the remaining findings are only counted.
  std::string Preexisting(const FindingRefs& findings) {
    std::string text;
    FindingRefs errors;
    for (const Finding* finding : findings) {
      const bool is_about_config = std::ranges::count(PolicyRules(), finding->rule) > 0;
      if (is_verbose_ || is_about_config) {
        text += UncountedLine("pre-existing:",
                              fmt::format("{}: {} [{}]", ToString(finding->location),
                                          is_about_config ? finding->message : Headline(*finding),
                                          finding->rule->id));
      } else if (finding->severity == Severity::kError) {
        errors.push_back(finding);
      }
    }
    if (errors.empty()) return text;
    return text +
           UncountedLine("pre-existing:",
                         fmt::format("{} in {}", Count(errors.size(), "error"), Names(errors)));
  }

 private:
  // Returns "path:line: error: Op: message [rule]", which editors parse as a compiler's message.
  std::string HeadLine(const Finding& finding) const {
    const std::string place = shared_path_.empty() ? Printable(ToString(finding.location)) : "";
    return (place.empty() ? "" : place + ": ") + Sentence(finding, finding.op, finding.message);
  }

  std::string GroupHeadLine(const FindingRefs& group) {
    const std::string message = GroupMessage(group);
    if (message != group.front()->message) has_left_out_ = true;
    const std::string names = Printable(Names(group));
    std::string text = Sentence(*group.front(), CountMembers(group), message);
    if (names.empty()) return text;
    return text + std::string(kDetailIndent, ' ') +
           Wrap("in " + names, kDetailIndent, kDetailIndent + 3) + "\n";
  }

  // Returns "error: subject: message [rule]" and a line end.
  std::string Sentence(const Finding& finding, const std::string& subject,
                       const std::string& message) const {
    const std::string severity = fmt::format("{}:", SeverityName(finding.severity));
    const std::string name = Printable(subject);
    const std::string rule = fmt::format("[{}]", finding.rule->id);
    const std::size_t start = severity.size() + 1 + (name.empty() ? 0 : name.size() + 2);
    std::string words = Wrap(Printable(message) + " " + rule, start, 2 * kDetailIndent);
    words.replace(words.size() - rule.size(), rule.size(), palette_.Faint(rule));
    return fmt::format("{} {}{}\n", palette_.OfSeverity(finding.severity, severity),
                       name.empty() ? "" : palette_.Bold(name) + ": ", words);
  }

  std::string UncountedLine(std::string_view status, const std::string& text) const {
    return fmt::format("{} {}\n", palette_.Faint(status),
                       Wrap(Printable(text), status.size() + 1, kDetailIndent));
  }

  std::string Names(const FindingRefs& group) {
    const std::vector<std::string> names = MemberNames(group);
    if (names.size() > kMostNamesInGroup) has_left_out_ = true;
    return JoinFirstFew(names, kMostNamesInGroup);
  }

  std::vector<Detail> DetailsToShow(const FindingRefs& group) {
    const Finding& first = *group.front();
    const bool are_shared = std::ranges::all_of(
        group, [&](const Finding* finding) { return finding->details == first.details; });
    if (are_shared && (first.details.empty() || is_verbose_ ||
                       ++detailed_of_rule_[first.rule] <= kMostDetailedOfRule)) {
      return first.details;
    }
    has_left_out_ = true;
    return {};
  }

  // Prints the details and then the advice as one table of two columns. If there are no details,
  // the advice is printed as "fix: ...".
  std::string Explanation(const std::vector<Detail>& details, const std::vector<Detail>& advice) {
    std::size_t width = 0;
    for (const Detail& row : details) width = std::max(width, Printable(row.label).size());
    for (const Detail& row : advice) width = std::max(width, row.label.size());
    const auto label_of = [&](const Detail& row) {
      if (details.empty()) return fmt::format("{:{}}{}: ", "", kDetailIndent, row.label);
      return fmt::format("{:{}}{:{}}  ", "", kDetailIndent, Printable(row.label), width);
    };
    std::string text;
    for (const Detail& row : details) {
      const std::string label = label_of(row);
      text += label + Shortened(row.value, label.size()) + "\n";
    }
    for (const Detail& row : advice) {
      const std::string label = label_of(row);
      text += label + Wrap(Printable(row.value), label.size(), label.size()) + "\n";
    }
    return text;
  }

  std::string Shortened(const std::string& value, std::size_t indent) {
    if (is_verbose_) return Wrap(Printable(value), indent, indent);
    const std::string clipped = Clip(value);
    std::vector<std::string> lines = WrapLines(Printable(clipped), indent, indent);
    if (clipped != value || lines.size() > kMostLinesOfValue) has_left_out_ = true;
    if (lines.size() > kMostLinesOfValue) {
      lines.resize(kMostLinesOfValue);
      lines.back() += " ...";
    }
    return Join(lines, "\n" + std::string(indent, ' '));
  }

  const Palette& palette_;
  bool is_verbose_;
  std::string shared_path_;
  // For each rule, how many findings with details have been seen. Only the first few show them.
  std::map<const Rule*, std::size_t> detailed_of_rule_;
  bool has_left_out_ = false;
};

}  // namespace

std::vector<std::string> FindingsAsText(const Findings& findings, const Palette& palette,
                                        bool is_verbose) {
  FindingsByStatus lists(findings);
  std::ranges::stable_sort(lists.infos, {}, [](const Finding* info) { return info->rule->id; });
  TextFindingWriter writer(findings, palette, is_verbose);
  std::vector<std::string> paragraphs{writer.List(lists.errors)};
  paragraphs.back() += writer.List(lists.warnings);
  paragraphs.push_back(writer.List(lists.infos));
  std::erase(paragraphs, "");
  if (!paragraphs.empty() && !writer.shared_path().empty()) {
    paragraphs.front().insert(0, fmt::format("In {}:\n", Printable(writer.shared_path())));
  }
  paragraphs.push_back(writer.Waived(lists.waived) + writer.Preexisting(lists.preexisting));
  if (writer.has_left_out()) {
    paragraphs.emplace_back("This list is shortened. --verbose shows every finding in full.\n");
  }
  return paragraphs;
}

}  // namespace opcompat
