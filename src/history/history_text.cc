#include "history/history_text.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <unordered_set>

#include "base/error.h"
#include "pbtxt/op_list_reader.h"
#include "pbtxt/text_writer.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

// Returns the ops to insert at each position. Element i goes before entry i, and the last element
// goes after the last entry.
std::vector<pb::OpList> AssignToGaps(const FileUpdate& update) {
  std::map<std::string_view, std::size_t> gap_after_op;
  for (std::size_t index = 0; index < update.entries.size(); ++index) {
    gap_after_op[update.entries[index]->name()] = index + 1;
  }
  std::vector<pb::OpList> gaps(update.entries.size() + 1);
  for (const OpEntry* op : update.appended) {
    const auto next = gap_after_op.upper_bound(op->name());
    const std::size_t gap = next == gap_after_op.begin() ? 0 : std::prev(next)->second;
    *gaps[gap].add_op() = WithoutDocs(*op->def);
  }
  return gaps;
}

std::size_t SkipSpaces(std::string_view text, std::size_t at) {
  return std::min(text.find_first_not_of(" \t\r", at), text.size());
}

std::string UpdateText(std::string_view text, const FileUpdate& update, std::string_view line_end) {
  const std::vector<pb::OpList> gaps = AssignToGaps(update);
  const std::unordered_set<const OpEntry*> dropped(update.dropped.begin(), update.dropped.end());
  std::string result;
  std::size_t copied = 0;
  const auto copy_to = [&](std::size_t end) {
    result.append(text.substr(copied, end - copied));
    copied = end;
  };
  const auto insert = [&](const pb::OpList& ops) {
    if (ops.op().empty()) return;
    const bool is_line_start = result.empty() || result.ends_with('\n') || result == "\xef\xbb\xbf";
    if (!is_line_start) result += line_end;
    result += boost::replace_all_copy(ToText(ops), "\n", line_end);
  };
  if (update.entries.empty()) {
    copy_to(text.size());
    insert(gaps[0]);
  }
  for (std::size_t index = 0; index < update.entries.size(); ++index) {
    const EntryExtent extent = ExtentOf(text, *update.entries[index], copied);
    copy_to(extent.begin);
    if (index == 0) insert(gaps[0]);
    if (dropped.contains(update.entries[index])) copied = extent.end;
    copy_to(extent.next);
    insert(gaps[index + 1]);
  }
  copy_to(text.size());
  return result;
}

std::string UpdateBinary(const FileUpdate& update) {
  const std::vector<pb::OpList> gaps = AssignToGaps(update);
  const std::unordered_set<const OpEntry*> dropped(update.dropped.begin(), update.dropped.end());
  pb::OpList list = gaps[0];
  for (std::size_t index = 0; index < update.entries.size(); ++index) {
    if (!dropped.contains(update.entries[index])) *list.add_op() = *update.entries[index]->def;
    list.MergeFrom(gaps[index + 1]);
  }
  return ToBinary(list);
}

}  // namespace

EntryExtent ExtentOf(std::string_view text, const OpEntry& entry, std::size_t not_before) {
  if (entry.end == 0) {
    throw Error(
        "{}: cannot edit ops in a [...] list; rewrite the file with 'opcompat export' first",
        ToString(entry.location));
  }
  EntryExtent extent{entry.begin, entry.end, entry.end};
  std::size_t at = entry.begin;
  while (at > not_before && (text[at - 1] == ' ' || text[at - 1] == '\t')) --at;
  if (at == 0 || text[at - 1] == '\n') extent.begin = at;

  at = std::min(text.find_first_not_of(" \t\r\n", entry.end), text.size());
  if (at < text.size() && (text[at] == ',' || text[at] == ';')) extent.end = extent.next = at + 1;
  at = SkipSpaces(text, extent.end);
  if (at == text.size() || text[at] == '\n' || text[at] == '#') {
    extent.next = std::min(text.find('\n', at), text.size() - 1) + 1;
    if (at == text.size() || text[at] == '\n') extent.end = extent.next;
  }
  return extent;
}

std::string_view LineEndOf(std::string_view text) {
  return text.substr(0, text.find('\n') + 1).ends_with("\r\n") ? "\r\n" : "\n";
}

std::string ApplyUpdate(std::string_view bytes, const std::string& path, const FileUpdate& update,
                        std::string_view line_end) {
  return IsBinaryPath(path) ? UpdateBinary(update) : UpdateText(bytes, update, line_end);
}

std::string WithLineEnds(std::string text, std::string_view line_end) {
  boost::replace_all(text, "\r\n", "\n");
  boost::replace_all(text, "\n", line_end);
  return text;
}

}  // namespace opcompat
