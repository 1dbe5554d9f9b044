#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/model.h"

namespace opcompat {

// Finds what is wrong with a graph, or with one function, whatever its ops are: names, references
// to nothing, and cycles.
class StructureReader {
 public:
  // For the graph itself.
  StructureReader() = default;
  explicit StructureReader(const pb::OpDef& signature);

  // The node must come from ParseNode.
  void AddNode(const pb::NodeDef& node, int line);
  // The function returns the tensor named `input` as its output `output`.
  void AddResult(const std::string& output, const std::string& input);

  // At most one flaw of each kind. They have no site yet.
  std::vector<Flaw> Finish() &&;

 private:
  // A name that a node has or refers to. The numbers are positions in `vertices_`.
  struct Vertex {
    // A key of `positions_`.
    std::string_view name{};
    int line = 0;
    bool is_defined = false, is_merge = false, is_next_iteration = false;
    std::size_t control_count = 0;
    std::vector<std::size_t> inputs{}, colocations{};
  };

  std::size_t PositionOf(std::string_view name);
  // The node that `input` names. Nothing for an input of the function, or an ill-formed text.
  std::optional<std::size_t> SourceOf(std::string_view input, const NodeTally& reader);
  void Note(std::string_view kind, std::string_view example, const NodeTally& nodes);
  NodeTally TallyOf(const Vertex& vertex) const;
  void FindReferencesToNothing();
  // For each vertex, how many inputs it still waits for when all that can be built has been.
  std::vector<std::size_t> CountUnmetInputs() const;
  void FindCycle();

  // Empty for the graph itself.
  std::string function_;
  std::set<std::string, std::less<>> args_, outputs_without_value_;
  std::vector<std::size_t> results_;
  std::unordered_map<std::string, std::size_t> positions_;
  std::vector<Vertex> vertices_;
  std::vector<Flaw> flaws_;
};

}  // namespace opcompat
