#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coverage/text_table.h"
#include "extract/name_list.h"

// Works out what the columns of a converter's table mean.
namespace opcompat {

struct OpColumn {
  // What the header says about the names, from the least to the most telling.
  enum class Names { kOfOtherFormat, kUnspecified, kTensorFlow };
  std::size_t position = 0;
  Names names = Names::kUnspecified;
};

// Finds the column with a header such as "Op", "Operator name" or "TensorFlow op".
std::optional<OpColumn> FindOpColumn(const TextTable& table);

// Whether a heading or a header has words such as "unsupported" or "not yet".
bool SpeaksOfLack(std::string_view heading);

// Returns the caption by which the table lists ops that are not supported, or "".
std::string FindDenyingCaption(const TextTable& table);

// A column beside that of the ops, and what it says about their support.
struct SupportColumn {
  enum class Kind {
    // "yes", "no" and ticks.
    kMarks,
    // The versions that have the op.
    kVersions,
    // Under a header such as "Since", a version stands for the later ones too.
    kFirstVersion,
    kLastVersion,
    // The first version that no longer has the op.
    kRemovedIn,
    // Any other text, such as dtypes or notes. It counts only where it denies support.
    kRemarks,
  };

  std::size_t position = 0;
  Kind kind = Kind::kMarks;
  // True if "x" is the column's only mark, so that it is a tick and not a cross.
  bool ticks_with_x = false;
  // True under a header such as "Unsupported", where a tick denies support.
  bool is_negated = false;
  // True for remarks under a header such as "Supported dtypes", where "-" may deny support.
  bool lists_what_works = false;

  bool has_versions() const { return kind != Kind::kMarks && kind != Kind::kRemarks; }
  NameList::Support Read(std::string_view cell) const;
};

std::vector<SupportColumn> FindSupportColumns(const TextTable& table, std::size_t op_column);

// What a remark says about its op: "not supported" denies it, and "not supported on GPU" limits it.
NameList::Support SupportInRemark(std::string_view remark);

// The versions of a row as one cell would give them, such as "7 ~ 12". Empty if it gives none.
std::string VersionsOfRow(const TextTable::Row& row, const std::vector<SupportColumn>& columns);

}  // namespace opcompat
