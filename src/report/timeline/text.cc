#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "base/text.h"
#include "compat/flags.h"
#include "compat/unknown_parts.h"
#include "registry/op_def.h"
#include "report/text/wrap.h"
#include "report/timeline/formats.h"

namespace opcompat {
namespace {

// A label in the left column, and lines that are ready for the terminal in the right one.
struct LabelledLines {
  std::string label{};
  std::vector<std::string> lines{};
};

std::string InColumns(const std::vector<LabelledLines>& rows, const Palette& palette) {
  std::size_t width = 0;
  for (const LabelledLines& row : rows) width = std::max(width, row.label.size());
  std::string text;
  for (const LabelledLines& row : rows) {
    std::string label = palette.Faint(fmt::format("{:{}}", row.label, width));
    for (const std::string& line : row.lines) {
      text += fmt::format("  {}  {}\n", label, Wrap(line, width + 4, width + 8));
      label.assign(width, ' ');
    }
  }
  return text;
}

template <typename Parts, typename Describe>
std::vector<std::string> DescribeEach(const Parts& parts, const Describe& describe) {
  std::vector<std::string> lines;
  for (const auto& part : parts) lines.push_back(Printable(describe(part)));
  return lines;
}

std::string OpHeading(const Timeline& timeline, const Palette& palette) {
  const pb::OpDef& op = *timeline.op.def;
  std::string text = fmt::format("{} {}\n", palette.Bold(Printable(op.name())),
                                 palette.Faint("in " + Printable(ToString(timeline.op.location))));
  if (!op.summary().empty()) text += Wrap(Printable(op.summary()), 0, 0) + "\n";
  if (timeline.missing_from) {
    text += palette.OfSeverity(Severity::kError,
                               fmt::format("Not in {}.", Printable(*timeline.missing_from))) +
            "\n";
  }
  for (const std::string& note : timeline.notes) text += Wrap(Printable(note), 0, 0) + "\n";
  if (!op.has_deprecation()) return text;
  text += palette.OfSeverity(Severity::kWarning, fmt::format("Deprecated from GraphDef version {}.",
                                                             op.deprecation().version()));
  if (!timeline.successors.empty()) {
    text += fmt::format(" Its successor is {}.", Printable(timeline.successors.front().to));
  }
  const std::string& explanation = op.deprecation().explanation();
  return text +
         (explanation.empty() ? "" : "\n" + Wrap("Reason given: " + Printable(explanation), 0, 2)) +
         "\n";
}

std::string SignatureText(const pb::OpDef& op, const Palette& palette) {
  std::vector<LabelledLines> rows{{"inputs", DescribeEach(op.input_arg(), DescribeArg)},
                                  {"outputs", DescribeEach(op.output_arg(), DescribeArg)},
                                  {"attrs", DescribeEach(op.attr(), DescribeAttr)}};
  for (LabelledLines& row : rows) {
    if (row.lines.empty()) row.lines = {"none"};
  }
  const std::vector<std::string> flags = FlagsOf(op);
  if (!flags.empty()) rows.push_back({"flags", {Join(flags, ", ")}});
  if (!op.control_output().empty()) {
    rows.push_back({"control", DescribeEach(op.control_output(), std::identity())});
  }
  return InColumns(rows, palette);
}

// Describes an op's first signature, so that the timeline shows when every attr and dtype appeared.
std::vector<std::string> StartingLines(std::string_view verb, const pb::OpDef& op) {
  std::vector<std::string> names;
  for (const pb::AttrDef& attr : op.attr()) names.push_back(Printable(attr.name()));
  std::vector<std::string> lines{names.empty() ? fmt::format("{}, with no attrs", verb)
                                               : fmt::format("{}, with attr{} {}", verb,
                                                             names.size() == 1 ? "" : "s",
                                                             JoinWithAnd(names))};
  for (const pb::AttrDef& attr : op.attr()) {
    if (IsTypeAttr(attr)) lines.push_back(Printable(DescribeAttr(attr)));
  }
  if (op.has_deprecation()) {
    lines.push_back(fmt::format("deprecated from GraphDef version {}", op.deprecation().version()));
  }
  return lines;
}

std::vector<std::string> EventLines(const TimelineEvent& event, const Palette& palette) {
  using Kind = TimelineEvent::Kind;
  if (event.kind == Kind::kFirstSeen) return StartingLines("first seen", *event.op.def);
  if (event.kind == Kind::kAdded && IsKnownOnlyByName(event.op))
    return {"added; only its name is known"};
  if (event.kind == Kind::kAdded) return StartingLines("added", *event.op.def);
  if (event.kind == Kind::kRemoved) return {palette.OfSeverity(Severity::kError, "removed")};
  std::vector<std::string> lines;
  if (event.kind == Kind::kReturned) lines.push_back(palette.Good("came back"));
  for (const Finding& change : event.changes) {
    lines.push_back(Printable(change.message));
    if (change.severity == Severity::kError) {
      lines.back() += " " + palette.OfSeverity(Severity::kError, "(breaking)");
    }
  }
  return lines;
}

std::string EventsText(const Timeline& timeline, const Palette& palette) {
  if (timeline.record.empty()) return "No timeline: found no history. Name one with --history.\n";
  std::vector<LabelledLines> rows;
  for (const TimelineEvent& event : timeline.events) {
    rows.push_back({event.when + (event.is_dated ? "*" : ""), EventLines(event, palette)});
  }
  std::string text =
      fmt::format("{} {}\n{}", palette.Bold("Timeline"),
                  palette.Faint("through " + Printable(timeline.record)), InColumns(rows, palette));
  if (std::ranges::none_of(timeline.events, &TimelineEvent::is_dated)) return text;
  return text +
         palette.Faint("* This release is dated: not measured, but derived from its neighbours.") +
         "\n";
}

std::string FamilyText(const Timeline& timeline, const Palette& palette) {
  const auto line = [](const Succession& step) {
    return "  " +
           Wrap(Printable(fmt::format("{} -> {}{}{}", step.from, step.to,
                                      step.since.empty() ? "" : " (since " + step.since + ")",
                                      step.moves.empty() ? "" : ": " + step.moves)),
                2, 6) +
           "\n";
  };
  std::string text;
  if (timeline.predecessor) text = palette.Bold("Predecessor") + "\n" + line(*timeline.predecessor);
  if (!timeline.successors.empty()) text += palette.Bold("Successors") + "\n";
  for (const Succession& step : timeline.successors) text += line(step);
  return text;
}

}  // namespace

std::string TimelineAsText(const Timeline& timeline, const Palette& palette) {
  std::vector<std::string> paragraphs{
      OpHeading(timeline, palette),
      IsKnownOnlyByName(timeline.op) ? "" : SignatureText(*timeline.op.def, palette),
      EventsText(timeline, palette), FamilyText(timeline, palette)};
  std::erase(paragraphs, "");
  return Join(paragraphs, "\n");
}

}  // namespace opcompat
