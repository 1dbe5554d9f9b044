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

// Finds the faults of the main graph, or of one function, that do not depend on its ops: invalid
// names, references to missing nodes, and cycles.
class StructureReader {
 public:
  // For the main graph.
  StructureReader() = default;
  explicit StructureReader(const pb::OpDef& signature);

  // The node must come from ParseNode.
  void AddNode(const pb::NodeDef& node, int line);
  // Records that the function returns the tensor named `input` as its output `output`.
  void AddResult(const std::string& output, const std::string& input);

  // Returns at most one fault of each kind. Their sites are not set yet.
  std::vector<StructureFault> Finish() &&;

 private:
  // A node, or a name that some node refers to. The numbers are positions in `vertices_`.
  struct Vertex {
    // A key of `positions_`.
    std::string_view name{};
    int line = 0;
    bool is_defined = false, is_merge = false, is_next_iteration = false;
    std::size_t control_count = 0;
    std::vector<std::size_t> inputs{}, colocations{};
  };

  std::size_t PositionOf(std::string_view name);
  // Returns the node that `input` names. Returns nullopt for an input of the function, and for an
  // ill-formed name.
  std::optional<std::size_t> SourceOf(std::string_view input, const NodeTally& reader);
  void Note(std::string_view kind, std::string_view example, const NodeTally& nodes);
  NodeTally TallyOf(const Vertex& vertex) const;
  void FindMissingNodes();
  // Sorts the vertices topologically, as far as possible. Returns how many inputs each one is still
  // waiting for.
  std::vector<std::size_t> CountUnmetInputs() const;
  void FindCycle();

  // Empty for the main graph.
  std::string function_;
  std::set<std::string, std::less<>> args_, outputs_without_value_;
  std::vector<std::size_t> results_;
  std::unordered_map<std::string, std::size_t> positions_;
  std::vector<Vertex> vertices_;
  std::vector<StructureFault> faults_;
};

}  // namespace opcompat
