#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// The cells of one line of a tab-separated file, by the names of their columns.
using TsvRow = std::map<std::string, std::string>;

// Parses tab-separated text whose first line names the columns. Throws, with the file and line, if
// one of the `required` columns is missing or if a line has more or fewer cells than the first.
std::vector<TsvRow> ParseTsv(std::string_view bytes, const std::string& path,
                             const std::vector<std::string>& required = {});

std::vector<TsvRow> ReadTsv(const std::string& path, const std::vector<std::string>& required = {});

}  // namespace opcompat
