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

  bool HasAny(WordList wanted) const {
    return std::ranges::find_first_of(words_, wanted) != words_.end();
  }
  bool HasOnly(WordList allowed) const {
    return !words_.empty() && std::ranges::all_of(words_, [&](const std::string& word) {
      return std::ranges::count(allowed, word) > 0;
    });
  }
  bool StartsWith(WordList wanted) const {
    return !words_.empty() && std::ranges::count(wanted, words_.front()) > 0;
  }

 private:
  std::vector<std::string> words_;
};

// Returns nullopt if the cell is not a mark such as "yes", "planned" or a tick.
std::optional<NameList::Support> MarkIn(std::string_view cell) {
  const auto starts_with = [&](WordList signs) {
    return std::ranges::any_of(signs,
                               [&](std::string_view sign) { return cell.starts_with(sign); });
  };
  const CellWords words(cell);
  if (words.StartsWith({"no", "not", "none", "false", "unsupported", "unimplemented", "missing",
                        "planned", "todo", "wip", "removed", "never"}) ||
      words.HasOnly({"n", "a", "na", "x", "0"}) || cell == "-" ||
      starts_with({"\u2717", "\u2718", "\u274c", "\u2716", "\u00d7", "\u2014", "\u2013", "\u26d4",
                   ":heavy_multiplication_x:", ":no_entry"})) {
    return NameList::Support::kNone;
  }
  if (words.HasAny({"partial", "partially", "partly", "limited", "experimental"}) ||
      starts_with({"\u26a0", ":warning:"})) {
    return NameList::Support::kPartial;
  }
  if (words.StartsWith(
          {"yes", "true", "supported", "implemented", "full", "fully", "done", "ok"}) ||
      words.HasOnly({"y", "o", "1"}) || cell == "+" ||
      starts_with({"\u2713", "\u2714", "\u2705", "\u2611", "\u221a",
                   ":heavy_check_mark:", ":white_check_mark:"})) {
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

}  // namespace

bool SpeaksOfLack(std::string_view heading) {
  return CellWords(heading).HasAny({"unsupported", "unimplemented", "not", "planned", "missing"});
}

std::optional<OpColumn> FindOpColumn(const TextTable& table) {
  std::optional<OpColumn> best;
  for (std::size_t position = 0; position < table.header.size(); ++position) {
    const CellWords header(table.header[position]);
    const bool names_ops =
        header.HasAny({"op", "ops", "operator", "operators", "operation", "operations"}) ||
        header.HasOnly({"name", "tensorflow", "tf"});
    if (!names_ops || IsVersionHeader(header)) continue;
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
  if (is_negated) {
    const bool is_clear =
        cell.empty() || (!ticks_with_x && MarkIn(cell) == NameList::Support::kNone);
    return is_clear ? NameList::Support::kFull : NameList::Support::kNone;
  }
  if (has_versions && VersionSet::Parse(cell)) return NameList::Support::kFull;
  if (ticks_with_x && !cell.empty()) return NameList::Support::kFull;
  // Versions that cannot be read are an error only if one is asked for.
  const bool has_digit = cell.find_first_of("0123456789") != std::string::npos;
  return MarkIn(cell).value_or(has_versions && (has_digit || Lowercase(cell) == "all")
                                   ? NameList::Support::kFull
                                   : NameList::Support::kNone);
}

std::vector<SupportColumn> FindSupportColumns(const TextTable& table, std::size_t op_column) {
  std::vector<SupportColumn> columns;
  for (std::size_t position = 0; position < table.header.size(); ++position) {
    const CellWords header(table.header[position]);
    if (position == op_column ||
        header.HasAny({"deprecated", "limitation", "limitations", "restriction", "restrictions",
                       "constraint", "constraints", "note", "notes", "comment", "comments",
                       "remark", "remarks", "description"})) {
      continue;
    }
    const auto filled = CountCells(table, position, [](std::string_view) { return true; });
    const auto marks = CountCells(table, position, MarkIn);
    const auto crosses =
        CountCells(table, position, [](std::string_view cell) { return Lowercase(cell) == "x"; });
    const bool has_versions = !SpeaksOfLack(table.header[position]) && IsVersionHeader(header) &&
                              CountCells(table, position, VersionSet::Parse) > 0;
    const bool is_status =
        header.HasOnly({"is", "support", "supported", "status", "implemented", "convertible"});
    // A column of numbers, such as the count of inputs, has some zeros and ones too.
    const bool has_counts = CountCells(table, position, [](std::string_view cell) {
                              return ParseInteger<int>(cell).value_or(0) > 1;
                            }) > 0;
    if (!has_versions && !is_status && (marks * 2 <= filled || has_counts)) continue;
    columns.push_back({.position = position,
                       .has_versions = has_versions,
                       .gives_first_version =
                           header.HasAny({"since", "min", "minimum", "from", "first", "added"}),
                       .ticks_with_x = crosses == filled && std::ssize(table.rows) > filled,
                       .is_negated = SpeaksOfLack(table.header[position])});
  }
  return columns;
}

}  // namespace opcompat
