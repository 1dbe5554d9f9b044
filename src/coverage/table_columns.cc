#include "coverage/table_columns.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>

#include "base/text.h"
#include "coverage/list_versions.h"

namespace opcompat {
namespace {

using WordList = std::initializer_list<std::string_view>;

// The words of a cell in lower case. "OpName" and "op_name" are two words; "TensorFlow.js" is one.
class CellWords {
 public:
  explicit CellWords(std::string_view cell) {
    std::string text = Lowercase(cell);
    for (char& c : text) {
      if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '.') c = ' ';
    }
    for (const std::string_view word : Split(text, ' ')) {
      if (word == "opname" || word == "optype") {
        words_.emplace_back("op");
      } else if (!word.empty()) {
        words_.emplace_back(word.ends_with('.') ? word.substr(0, word.size() - 1) : word);
      }
    }
  }

  std::size_t size() const { return words_.size(); }
  bool HasAny(WordList wanted) const {
    return std::ranges::find_first_of(words_, wanted) != words_.end();
  }
  bool HasOnly(WordList allowed) const {
    return !words_.empty() && std::ranges::all_of(words_, [&](const std::string& word) {
      return std::ranges::count(allowed, word) > 0;
    });
  }
  // Whether `word` comes at most two words before one of `later`.
  bool HasBefore(std::string_view word, WordList later) const {
    for (auto at = words_.begin(); at != words_.end(); ++at) {
      const auto end = at + std::min<std::ptrdiff_t>(3, words_.end() - at);
      if (*at == word && std::find_first_of(at + 1, end, later.begin(), later.end()) != end)
        return true;
    }
    return false;
  }
  bool StartsWith(WordList wanted) const {
    return !words_.empty() && std::ranges::count(wanted, words_.front()) > 0;
  }

 private:
  std::vector<std::string> words_;
};

bool StartsWithSign(std::string_view cell, WordList signs) {
  return std::ranges::any_of(signs, [&](std::string_view sign) { return cell.starts_with(sign); });
}

bool StartsWithCross(std::string_view cell) {
  return StartsWithSign(
      cell, {"\u2717", "\u2718", "\u274c", "\u274e", "\u2716", "\u26d4", "\U0001f534", "\U0001f7e5",
             "\U0001f6ab", ":x:", ":heavy_multiplication_x:", ":no_entry", ":red_circle:"});
}

// Returns nullopt if the cell is not a mark such as "yes", "planned" or a tick.
std::optional<NameList::Support> MarkIn(std::string_view cell) {
  const CellWords words(cell);
  if (words.StartsWith({"no", "not", "none", "false", "unsupported", "unimplemented", "missing",
                        "planned", "todo", "wip", "removed", "never"}) ||
      words.HasOnly({"n", "a", "na", "x", "0"}) || cell == "-" || StartsWithCross(cell) ||
      StartsWithSign(cell, {"\u00d7", "\u2014", "\u2013"})) {
    return NameList::Support::kNone;
  }
  if (words.HasAny({"partial", "partially", "partly", "limited", "experimental"}) ||
      StartsWithSign(cell, {"\u26a0", "\U0001f7e1", "\U0001f7e0", ":warning:"})) {
    return NameList::Support::kPartial;
  }
  if (words.StartsWith(
          {"yes", "true", "supported", "implemented", "full", "fully", "done", "ok"}) ||
      words.HasOnly({"y", "o", "1"}) || cell == "+" ||
      StartsWithSign(cell, {"\U0001f7e2", "\U0001f7e9", "\u2713", "\u2714", "\u2705", "\u2611",
                            "\u221a", ":heavy_check_mark:", ":white_check_mark:"})) {
    return NameList::Support::kFull;
  }
  return std::nullopt;
}

bool IsVersionHeader(const CellWords& header) {
  return header.HasAny({"version", "versions", "opset", "opsets", "since"});
}

// Counts the cells of a column that are not empty and that `matches` accepts.
template <typename Predicate>
std::ptrdiff_t CountCells(const TextTable& table, std::size_t column, Predicate matches) {
  return std::ranges::count_if(table.rows, [&](const TextTable::Row& row) {
    return !row.Cell(column).empty() && matches(row.Cell(column));
  });
}

// A line of text with at most this many words, such as one in bold, is taken for a caption.
constexpr std::size_t kLongestCaption = 5;

// For a sentence, in which a "not" may be about anything.
bool SpeaksOfMissingSupport(std::string_view text) {
  const CellWords words(text);
  return SpeaksOfLack(text) &&
         (!words.HasAny({"not"}) || words.HasAny({"unsupported", "unimplemented"}) ||
          words.HasBefore("not",
                          {"yet", "support", "supported", "implemented", "available", "handled",
                           "converted", "convertible", "covered", "working", "currently"}));
}

SupportColumn::Kind KindOfColumn(const TextTable& table, std::size_t position) {
  using enum SupportColumn::Kind;
  const CellWords header(table.header[position]);
  if (header.HasAny({"deprecated", "limitation", "limitations", "restriction", "restrictions",
                     "constraint", "constraints", "note", "notes", "comment", "comments", "remark",
                     "remarks", "description"})) {
    return kRemarks;
  }
  if (CountCells(table, position, VersionSet::Parse) > 0) {
    if (header.HasAny({"removed", "dropped"})) return kRemovedIn;
    if (header.HasOnly({"until"})) return kLastVersion;
    if (IsVersionHeader(header) && !SpeaksOfLack(table.header[position])) {
      if (header.HasAny({"max", "maximum", "last", "until", "highest"})) return kLastVersion;
      return header.HasAny({"since", "min", "minimum", "from", "first", "added"}) ? kFirstVersion
                                                                                  : kVersions;
    }
  }
  if (header.HasOnly({"is", "support", "supported", "status", "implemented", "convertible"}))
    return kMarks;
  // A column of numbers, such as the row's or the count of inputs, has some zeros and ones too.
  const bool has_counts = CountCells(table, position, [](std::string_view cell) {
                            return ParseInteger<int>(cell).value_or(0) > 1;
                          }) > 0;
  const auto filled = CountCells(table, position, [](std::string_view) { return true; });
  const bool numbers_rows = position == 0 && (table.header[0].empty() || table.header[0] == "#") &&
                            CountCells(table, position, ParseInteger<int>) == filled;
  return CountCells(table, position, MarkIn) * 2 <= filled || has_counts || numbers_rows ? kRemarks
                                                                                         : kMarks;
}

}  // namespace

bool SpeaksOfLack(std::string_view heading) {
  const CellWords words(heading);
  const bool is_incomplete = words.HasBefore("not", {"exhaustive", "complete", "all"});
  return words.HasAny({"unsupported", "unimplemented", "unavailable", "planned", "missing", "todo",
                       "roadmap", "removed"}) ||
         words.HasBefore("to", {"do"}) || words.HasBefore("be", {"supported", "implemented"}) ||
         (words.HasAny({"not"}) && !is_incomplete);
}

std::string FindDenyingCaption(const TextTable& table) {
  for (auto line = table.lead_in.rbegin(); line != table.lead_in.rend(); ++line) {
    const CellWords words(*line);
    const bool introduces = line->ends_with(':') || words.size() <= kLongestCaption ||
                            words.HasAny({"following", "these", "below"});
    // "Ops that are not listed below are unsupported" is not about the table.
    const bool is_about_others = words.HasAny({"other", "others", "else"}) ||
                                 words.HasBefore("not", {"listed", "mentioned", "in"});
    if (introduces && !is_about_others && SpeaksOfMissingSupport(*line)) return *line;
  }
  for (const std::string& heading : table.headings) {
    if (SpeaksOfLack(heading)) return heading;
    // A page on "Supported and unsupported ops" has a part for each.
    if (CellWords(heading).HasAny({"supported", "implemented"})) break;
  }
  return "";
}

NameList::Support SupportInRemark(std::string_view remark) {
  if (StartsWithCross(remark)) return NameList::Support::kNone;
  const CellWords words(remark);
  const WordList denial{"not",         "yet",         "currently",     "is",      "supported",
                        "implemented", "unsupported", "unimplemented", "planned", "todo"};
  if (!words.StartsWith(denial) || !SpeaksOfMissingSupport(remark)) return NameList::Support::kFull;
  return words.HasOnly(denial) ? NameList::Support::kNone : NameList::Support::kPartial;
}

std::optional<OpColumn> FindOpColumn(const TextTable& table) {
  std::optional<OpColumn> best;
  for (std::size_t position = 0; position < table.header.size(); ++position) {
    const CellWords header(table.header[position]);
    const bool names_ops =
        header.HasAny({"op", "ops", "operator", "operators", "operation", "operations"}) ||
        header.HasOnly({"name", "tensorflow", "tf"});
    const bool describes_ops = header.HasAny(
        {"category", "group", "class", "family", "domain", "count", "description", "notes"});
    if (!names_ops || describes_ops || IsVersionHeader(header)) continue;
    OpColumn column{.position = position};
    if (header.HasAny({"onnx", "tensorflow.js", "tfjs", "lite", "tflite", "pytorch", "torch",
                       "caffe", "mxnet", "paddle", "paddlepaddle", "keras"})) {
      column.names = OpColumn::Names::kOfOtherFormat;
    } else if (header.HasAny({"tensorflow", "tf"})) {
      column.names = OpColumn::Names::kTensorFlow;
    }
    if (!best || column.names > best->names) best = column;
  }
  return best;
}

NameList::Support SupportColumn::Read(std::string_view cell) const {
  if (kind == Kind::kLastVersion || kind == Kind::kRemovedIn) return NameList::Support::kFull;
  if (kind == Kind::kRemarks) {
    const bool is_blank = lists_what_works && MarkIn(cell) == NameList::Support::kNone;
    return std::min(SupportInRemark(cell),
                    is_blank ? NameList::Support::kPartial : NameList::Support::kFull);
  }
  if (is_negated) {
    const bool is_clear =
        cell.empty() || (!ticks_with_x && MarkIn(cell) == NameList::Support::kNone);
    return is_clear ? NameList::Support::kFull : NameList::Support::kNone;
  }
  if (has_versions() && VersionSet::Parse(cell)) return NameList::Support::kFull;
  if (ticks_with_x && !cell.empty()) return NameList::Support::kFull;
  // Versions that cannot be read are an error only if one is asked for.
  const bool has_digit = cell.find_first_of("0123456789") != std::string::npos;
  return MarkIn(cell).value_or(has_versions() && (has_digit || Lowercase(cell) == "all")
                                   ? NameList::Support::kFull
                                   : NameList::Support::kNone);
}

std::vector<SupportColumn> FindSupportColumns(const TextTable& table, std::size_t op_column) {
  std::vector<SupportColumn> columns;
  for (std::size_t position = 0; position < table.header.size(); ++position) {
    if (position == op_column) continue;
    const std::string& header = table.header[position];
    const auto filled = CountCells(table, position, [](std::string_view) { return true; });
    const auto crosses =
        CountCells(table, position, [](std::string_view cell) { return Lowercase(cell) == "x"; });
    columns.push_back({.position = position,
                       .kind = KindOfColumn(table, position),
                       .ticks_with_x = crosses == filled && std::ssize(table.rows) > filled,
                       .is_negated = SpeaksOfLack(header),
                       .lists_what_works = !SpeaksOfLack(header) &&
                                           CellWords(header).HasAny({"support", "supported"})});
  }
  return columns;
}

std::string VersionsOfRow(const TextTable::Row& row, const std::vector<SupportColumn>& columns) {
  using enum SupportColumn::Kind;
  const auto cell_of = [&](SupportColumn::Kind kind) {
    const auto column = std::ranges::find(columns, kind, &SupportColumn::kind);
    return column == columns.end() ? "" : Abbreviate(row.Cell(column->position), 200);
  };
  std::string versions = cell_of(kVersions);
  if (versions.empty()) {
    versions = cell_of(kFirstVersion);
    if (ParseListVersion(versions)) versions += "+";
  }
  if (const std::string last = cell_of(kLastVersion); ParseListVersion(last)) {
    if (versions.ends_with('+')) versions.pop_back();
    if (versions.empty()) versions = "0";
    if (ParseListVersion(versions)) versions += " ~ " + last;
  }
  if (const std::string removed = cell_of(kRemovedIn); ParseListVersion(removed))
    versions = (versions.empty() ? "0+" : versions) + " (except " + removed + "+)";
  return versions;
}

}  // namespace opcompat
