#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "report/changelog/formats.h"
#include "report/changelog/headings.h"
#include "report/changelog/notes.h"
#include "report/changelog/skipped_commits.h"
#include "report/escape.h"

namespace opcompat {
namespace {

std::string OpsAsMarkdown(const Note& note) {
  std::vector<std::string> spans(note.ops.size());
  std::ranges::transform(note.ops, spans.begin(), MarkdownCode);
  // Long lists are wrapped, and Markdown renders them as one line again. Lines break only between
  // ops, where a break cannot change the markup.
  constexpr std::size_t kLongestRun = 70;
  std::string list;
  std::size_t line_start = 0;
  for (const std::string& span : spans) {
    if (!list.empty()) {
      const bool is_full = list.size() - line_start + span.size() > kLongestRun;
      list += is_full ? ",\n    " : ", ";
      if (is_full) line_start = list.size();
    }
    list += span;
  }
  return list;
}

std::string NoteAsMarkdown(const Note& note) {
  std::vector<std::string> parts{OpsAsMarkdown(note)};
  if (!note.label.empty()) parts.insert(parts.begin(), "**" + note.label.Markdown() + "**");
  if (!note.text.empty()) parts.push_back(note.text.Markdown());
  return Join(parts, ": ");
}

std::string CosmeticLine(const NoteSection& section) {
  std::vector<std::string> parts;
  for (const Note& note : section.groups.at(0).notes) {
    parts.push_back(fmt::format("{} ({})", note.text.Markdown(), OpsAsMarkdown(note)));
  }
  return fmt::format("*{}:* {}.\n", section.topic->heading, Join(parts, "; "));
}

std::string SectionAsMarkdown(const NoteSection& section, std::string_view heading_mark) {
  if (section.topic == &kCosmeticTopic) return CosmeticLine(section);
  std::string text = fmt::format("{} {}\n\n", heading_mark, section.topic->heading);
  for (const NoteGroup& group : section.groups) {
    if (group.kind != nullptr) {
      text += fmt::format("- **{}.** {}\n", group.kind->heading, group.kind->advice);
    }
    for (const Note& note : group.notes) {
      text += fmt::format("{}- {}\n", group.kind != nullptr ? "  " : "", NoteAsMarkdown(note));
    }
  }
  return text;
}

}  // namespace

std::string ChangelogAsMarkdown(const Changelog& changelog, bool is_verbose) {
  std::vector<std::string> blocks{"# " + TitleOf(changelog).Markdown() + "\n",
                                  Summarize(changelog) + "\n"};
  for (const std::string& note : changelog.notes) blocks.push_back(EscapeMarkdown(note) + "\n");
  if (!changelog.skipped.empty()) {
    std::string text = fmt::format("## {}\n\n{}\n\n", kSkippedHeading, kSkippedExplanation);
    for (const Phrase& line : DescribeSkippedCommits(changelog, is_verbose)) {
      text += "- " + line.Markdown() + "\n";
    }
    blocks.push_back(text);
  }
  const bool has_headings = HasStepHeadings(changelog);
  for (auto step = changelog.steps.rbegin(); step != changelog.steps.rend(); ++step) {
    if (has_headings) {
      blocks.push_back("## " + HeadingOf(*step).Markdown() + "\n");
      if (step->changes.empty()) blocks.push_back(fmt::format("{}\n", kNothingChanged));
    }
    for (const NoteSection& section : WriteNotes(*step)) {
      blocks.push_back(SectionAsMarkdown(section, has_headings ? "###" : "##"));
    }
  }
  return Join(blocks, "\n");
}

}  // namespace opcompat
