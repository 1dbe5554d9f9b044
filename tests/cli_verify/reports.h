#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/files.h"

namespace opcompat {

// "Op T DT_FLOAT" to its status, for each cell of a JSON report.
inline std::map<std::string, std::string> StatusesOf(const nlohmann::json& report) {
  std::map<std::string, std::string> statuses;
  for (const nlohmann::json& cell : report.at("cells")) {
    const std::string op = cell.at("op"), attr = cell.at("attr"), dtype = cell.at("dtype");
    statuses[fmt::format("{} {} {}", op, attr, dtype)] = cell.at("status");
  }
  return statuses;
}

// `verify --cases` with every file of recorded results in ../shared.
inline std::vector<std::string> VerifyRecordedVectors() {
  std::vector<std::string> arguments{"verify", "--cases"};
  for (const auto& file : std::filesystem::directory_iterator(SharedPath("kernels/vectors"))) {
    arguments.push_back(file.path());
  }
  return arguments;
}

}  // namespace opcompat
