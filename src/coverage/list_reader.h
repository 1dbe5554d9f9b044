#pragma once

#include <string>
#include <string_view>

#include "extract/name_list.h"

namespace opcompat {

// Reads a converter's list: Markdown tables, a CSV file, or what ReadNameList reads. An op of a
// table is supported only if each column that tells of support says so. If `column` is not empty,
// only the columns whose header contains it are asked. Throws if the list has no entries.
NameList ReadSupportList(std::string_view bytes, const std::string& path,
                         const std::string& column = {});

}  // namespace opcompat
