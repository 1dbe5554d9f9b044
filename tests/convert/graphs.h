#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/temp_folder.h"
#include "proto/graph.pb.h"

// Small graphs in text format, and what `convert` makes of them.
namespace opcompat {

// `attrs` are pairs such as "T=type: DT_FLOAT", with ";" between them. "T=float" is short for that.
// `inputs` have blanks between them.
std::string NodeOf(std::string_view name, std::string_view op, std::string_view inputs,
                   std::string_view attrs = "", std::string_view rest = "");
// The same, for the body of a function.
std::string InnerNodeOf(std::string_view name, std::string_view op, std::string_view inputs,
                        std::string_view attrs = "");

// `sizes` are such as "2 -1".
std::string ShapeText(std::string_view sizes);
std::string PlaceholderOf(std::string_view name, std::string_view dtype, std::string_view sizes);
// `values` are such as "float_val: [1, 2]".
std::string ConstantOf(std::string_view name, std::string_view dtype, std::string_view sizes,
                       std::string_view values, std::string_view inputs = "");

struct Converted {
  int status = 0;
  nlohmann::json report{};
  // Empty if nothing was written.
  pb::GraphDef graph{};

  // "AddV2, replaced with Add" for each change.
  std::vector<std::string> Changes() const;
  // The reason for which the first node that was left stays.
  std::string Reason() const;
  const pb::NodeDef& Node(std::string_view name) const;
};

Converted ConvertGraph(const std::string& text, const std::vector<std::string>& flags);

pb::GraphDef ParseGraph(const std::string& text);

}  // namespace opcompat
