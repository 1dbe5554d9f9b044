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

// A column that says whether an op is supported, or in which versions.
struct SupportColumn {
  std::size_t position = 0;
  bool has_versions = false;
  // True under a header such as "Since", where a version stands for the later ones too.
  bool gives_first_version = false;
  // True if "x" is the column's only mark, so that it is a tick and not a cross.
  bool ticks_with_x = false;
  // True under a header such as "Unsupported", where a tick denies support.
  bool is_negated = false;

  NameList::Support Read(std::string_view cell) const;
};

std::vector<SupportColumn> FindSupportColumns(const TextTable& table, std::size_t op_column);

}  // namespace opcompat
