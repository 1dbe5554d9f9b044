#include "coverage/list_reader.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "coverage/table_columns.h"
#include "pbtxt/archives.h"

namespace opcompat {
namespace {

constexpr std::size_t kMaxTableBytes = 16 * kMebibyte;
constexpr std::size_t kMaxTableColumns = 100;

// A spreadsheet may have a title above its header. Blanks the lines before the first one that has
// an op column beside another column.
void BlankTitleRows(std::string& text, const std::string& path) {
  constexpr int kMostTitleRows = 10;
  std::size_t start = 0;
  for (int row = 0; row <= kMostTitleRows && start < text.size(); ++row) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    const std::string_view line = std::string_view(text).substr(start, end - start);
    if (std::ranges::count(line, '"') % 2 == 1) return;
    const TextTable table = ReadCsvTable(line, path);
    if (FindOpColumn(table) &&
        std::ssize(table.header) - std::ranges::count(table.header, "") > 1) {
      text.replace(0, start, row, '\n');
      return;
    }
    start = end + 1;
  }
}

// Returns no table for a plain list or an X-macro list.
std::vector<TextTable> TablesOfList(std::string text, const std::string& path) {
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  const std::string name = Lowercase(path);
  const bool is_named_csv = name.ends_with(".csv") || name.ends_with(".tsv");
  if (!is_named_csv) {
    std::vector<TextTable> tables = ReadMarkdownTables(text);
    // A comment of an X-macro list can hold what looks like a table.
    if (name.ends_with(".md") || std::ranges::any_of(tables, [](const TextTable& table) {
          return FindOpColumn(table) && !table.header[0].starts_with("//");
        })) {
      return tables;
    }
    const std::string first = text.substr(0, text.find('\n'));
    if (first.find_first_of("(/") < first.size() || first.find('#', 1) < first.size()) return {};
    const TextTable start = ReadCsvTable(first, path);
    if (start.header.size() < 2 || !FindOpColumn(start)) return {};
  }
  BlankTitleRows(text, path);
  TextTable table = ReadCsvTable(text, path);
  const bool is_plain =
      !FindOpColumn(table) && (table.header.size() < 2 || table.header[1].empty());
  if (is_plain) return {};
  return {std::move(table)};
}

// A cell may name several ops, and add a remark in brackets. It names none if it is "Not mapped".
std::vector<std::string> OpsInCell(std::string_view cell) {
  if (Lowercase(cell) == "n/a") return {};
  std::string text(cell.substr(0, cell.find_first_of("()")));
  std::ranges::replace(text, '/', ',');
  std::vector<std::string> names;
  for (const std::string_view item : Split(text, ',')) {
    std::string_view name = Trim(item);
    for (const std::string_view prefix : {"tf.raw_ops.", "raw_ops.", "tf."}) {
      if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    }
    if (IsListedName(std::string(name))) names.emplace_back(name);
  }
  return names;
}

NameList::Section SectionOfTable(const TextTable& table, std::size_t op_column,
                                 const std::vector<SupportColumn>& columns) {
  NameList::Section section{.title = table.title};
  for (const SupportColumn& column : columns) {
    if (column.kind != SupportColumn::Kind::kRemarks)
      section.columns.push_back(Abbreviate(table.header[column.position], 60));
  }
  for (const TextTable::Row& row : table.rows) {
    NameList::Entry entry{.line = row.line, .versions = VersionsOfRow(row, columns)};
    const std::string_view ops = row.Cell(op_column);
    if (const std::size_t remark = ops.find('('); remark != std::string::npos) {
      entry.support = SupportInRemark(ops.substr(remark + 1));
      if (entry.support != NameList::Support::kFull) entry.status = Abbreviate(ops, 60);
    }
    for (const SupportColumn& column : columns) {
      const std::string_view cell = row.Cell(column.position);
      if (column.Read(cell) >= entry.support) continue;
      entry.support = column.Read(cell);
      entry.status = fmt::format("{}: {}", Abbreviate(table.header[column.position], 60),
                                 cell.empty() ? "(empty)" : Abbreviate(cell, 60));
    }
    for (std::string& name : OpsInCell(ops)) {
      entry.name = std::move(name);
      section.entries.push_back(entry);
    }
  }
  return section;
}

// Keeps the columns whose header contains `wanted`. The versions stay too, unless it names some.
// Returns false if there are none.
bool SelectColumns(std::vector<SupportColumn>& columns, const TextTable& table,
                   const std::string& wanted) {
  const auto is_wanted = [&](const SupportColumn& column) {
    return Lowercase(table.header[column.position]).find(Lowercase(wanted)) != std::string::npos;
  };
  const auto decides = [&](const SupportColumn& column) {
    return is_wanted(column) && column.kind != SupportColumn::Kind::kRemarks;
  };
  if (std::ranges::none_of(columns, decides)) return false;
  const bool wants_versions = std::ranges::any_of(columns, [&](const SupportColumn& column) {
    return column.has_versions() && is_wanted(column);
  });
  std::erase_if(columns, [&](const SupportColumn& column) {
    return !is_wanted(column) && (!column.has_versions() || wants_versions);
  });
  return true;
}

void MarkExtraSections(NameList& list) {
  const auto is_default = [](const NameList::Section& section) {
    return Lowercase(section.title).find("(default") != std::string::npos;
  };
  if (std::ranges::none_of(list.sections, is_default)) return;
  for (NameList::Section& section : list.sections) section.is_extra = !is_default(section);
}

// A table with a heading or a header such as "Unsupported ops" lists what the converter lacks.
void DenyByHeading(const std::string& heading, NameList::Section& section) {
  if (!SpeaksOfLack(heading)) return;
  for (NameList::Entry& entry : section.entries) {
    entry.support = NameList::Support::kNone;
    entry.status = Abbreviate(heading, 60);
  }
}

}  // namespace

NameList ReadSupportList(std::string_view bytes, const std::string& path,
                         const std::string& column) {
  RefuseArchive(bytes, path);
  if (bytes.size() > kMaxTableBytes) {
    throw Error("{}: a list of ops can be at most {} MiB", path, kMaxTableBytes / kMebibyte);
  }
  const std::vector<TextTable> tables = TablesOfList(std::string(AsText(bytes, path)), path);
  if (tables.empty()) {
    if (!column.empty()) throw Error("--list-column needs a table, and {} is none", path);
    return ReadNameList(bytes, path);
  }
  // A page may also have a table of another format's ops, for the opposite direction.
  const bool has_own_names = std::ranges::any_of(tables, [](const TextTable& table) {
    const std::optional<OpColumn> ops = FindOpColumn(table);
    return ops && ops->names != OpColumn::Names::kOfOtherFormat;
  });
  NameList list{.path = path};
  for (const TextTable& table : tables) {
    const std::optional<OpColumn> ops = FindOpColumn(table);
    if (!ops || (has_own_names && ops->names == OpColumn::Names::kOfOtherFormat)) continue;
    if (table.header.size() > kMaxTableColumns) {
      throw Error("{}: a table can have at most {} columns", path, kMaxTableColumns);
    }
    std::vector<SupportColumn> columns = FindSupportColumns(table, ops->position);
    if (!column.empty() && !SelectColumns(columns, table, column)) continue;
    NameList::Section section = SectionOfTable(table, ops->position, columns);
    if (std::ranges::count(columns, SupportColumn::Kind::kMarks, &SupportColumn::kind) == 0)
      DenyByHeading(FindDenyingCaption(table), section);
    DenyByHeading(table.header[ops->position], section);
    if (!section.entries.empty()) list.sections.push_back(std::move(section));
  }
  if (list.sections.empty()) {
    throw Error("{}: found no table with op names under a header such as 'Op' or 'Operator'{}",
                path,
                column.empty() ? "" : fmt::format(", and marks or versions under '{}'", column));
  }
  MarkExtraSections(list);
  return list;
}

}  // namespace opcompat
