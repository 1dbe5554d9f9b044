#include "model/structure_reader.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "model/node.h"

namespace opcompat {
namespace {

bool StartsNodeName(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '.';
}

// A name is one or more pieces joined by '>'. Only a node in a function may start with an
// underscore.
bool IsValidNodeName(std::string_view name, bool is_in_function) {
  bool starts_piece = true;
  if (is_in_function && name.starts_with('_')) {
    name.remove_prefix(1);
    starts_piece = false;
  }
  for (const char letter : name) {
    if (!StartsNodeName(letter) &&
        (starts_piece || std::string_view("-/_>").find(letter) == std::string_view::npos)) {
      return false;
    }
    starts_piece = letter == '>';
  }
  return !starts_piece;
}

bool IsOutputName(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  });
}

// Returns "node" for "node:0". Any other text is returned unchanged.
std::string_view WithoutIndex(std::string_view input) {
  const std::size_t colon = input.find_last_not_of("0123456789");
  const bool has_index = colon < input.size() - 1 && input[colon] == ':';
  return has_index ? input.substr(0, colon) : input;
}

}  // namespace

StructureReader::StructureReader(const pb::OpDef& signature) : function_(signature.name()) {
  for (const pb::ArgDef& arg : signature.input_arg()) args_.insert(arg.name());
  for (const pb::ArgDef& arg : signature.output_arg()) outputs_without_value_.insert(arg.name());
}

std::size_t StructureReader::PositionOf(std::string_view name) {
  const auto [entry, is_new] = positions_.try_emplace(std::string(name), vertices_.size());
  if (is_new) vertices_.push_back({.name = entry->first});
  return entry->second;
}

std::optional<std::size_t> StructureReader::SourceOf(std::string_view input,
                                                     const NodeTally& reader) {
  const std::string_view name = IsControlInput(input) ? input.substr(1) : WithoutIndex(input);
  if (args_.contains(name)) return std::nullopt;
  if (function_.empty() || IsControlInput(input)) return PositionOf(name);
  const std::size_t colon = name.find(':');
  if (colon != std::string_view::npos && IsOutputName(name.substr(colon + 1))) {
    return PositionOf(name.substr(0, colon));
  }
  Note("a function's tensor that is neither its input nor 'node:output:index'", input, reader);
  return std::nullopt;
}

void StructureReader::Note(std::string_view kind, std::string_view example,
                           const NodeTally& nodes) {
  AddStructureFault({.kind = kind, .example = std::string(example), .nodes = nodes}, faults_);
}

NodeTally StructureReader::TallyOf(const Vertex& vertex) const {
  return {1, std::string(vertex.name), function_, vertex.line};
}

void StructureReader::AddNode(const pb::NodeDef& node, int line) {
  const std::size_t position = PositionOf(node.name());
  Vertex vertex{
      .name = vertices_[position].name,
      .line = line,
      .is_defined = true,
      .is_merge = node.op() == "Merge" || node.op() == "RefMerge" || node.op() == "_XlaMerge",
      .is_next_iteration = node.op() == "NextIteration" || node.op() == "RefNextIteration",
      .control_count =
          static_cast<std::size_t>(std::ranges::count_if(node.input(), IsControlInput))};
  const NodeTally tally = TallyOf(vertex);
  if (!IsValidNodeName(node.name(), !function_.empty())) Note("an ill-formed node name", "", tally);
  if (vertices_[position].is_defined || args_.contains(node.name())) {
    return Note("a repeated node name", "", tally);
  }
  if (!std::ranges::is_sorted(node.input(), {}, IsControlInput)) {
    Note("a control input before a data input", "", tally);
  }
  for (const std::string& input : node.input()) {
    if (const auto source = SourceOf(input, tally)) vertex.inputs.push_back(*source);
  }
  // The import does not check colocations inside functions.
  if (const pb::AttrValue* groups = function_.empty() ? FindNodeAttr(node, "_class") : nullptr) {
    constexpr std::string_view kPrefix = "loc:@";
    for (const std::string_view group : groups->list().s()) {
      if (!group.starts_with(kPrefix)) continue;
      vertex.colocations.push_back(PositionOf(group.substr(kPrefix.size())));
    }
  }
  vertices_[position] = std::move(vertex);
}

void StructureReader::AddResult(const std::string& output, const std::string& input) {
  if (outputs_without_value_.erase(output) == 0) return;
  if (const auto source = SourceOf(input, {})) results_.push_back(*source);
}

void StructureReader::FindMissingNodes() {
  const auto note = [&](std::string_view kind, const std::vector<std::size_t>& references,
                        const Vertex* node) {
    const auto lost = std::ranges::find_if(
        references, [&](std::size_t position) { return !vertices_[position].is_defined; });
    if (lost == references.end()) return;
    Note(kind, vertices_[*lost].name, node == nullptr ? NodeTally() : TallyOf(*node));
  };
  for (const Vertex& vertex : vertices_) {
    note("an input from a missing node", vertex.inputs, &vertex);
    note("a colocation with a missing node", vertex.colocations, &vertex);
  }
  note("a function's result from a missing node", results_, nullptr);
  if (!outputs_without_value_.empty()) {
    Note("a function's output with no result", *outputs_without_value_.begin(), {});
  }
}

// TensorFlow builds a node once its inputs are built. The Merge of a loop waits for one data input
// only, and not for its NextIteration.
std::vector<std::size_t> StructureReader::CountUnmetInputs() const {
  std::vector<std::size_t> unmet(vertices_.size());
  std::vector<std::vector<std::size_t>> readers(vertices_.size());
  std::vector<std::size_t> built;
  for (std::size_t position = 0; position < vertices_.size(); ++position) {
    const Vertex& vertex = vertices_[position];
    unmet[position] = vertex.inputs.size();
    for (const std::size_t input : vertex.inputs) {
      if (vertex.is_merge && vertices_[input].is_next_iteration) {
        unmet[position] = vertex.control_count + 1;
      } else {
        readers[input].push_back(position);
      }
    }
    if (unmet[position] == 0) built.push_back(position);
  }
  for (std::size_t next = 0; next < built.size(); ++next) {
    for (const std::size_t reader : readers[built[next]]) {
      if (unmet[reader] > 0 && --unmet[reader] == 0) built.push_back(reader);
    }
  }
  return unmet;
}

void StructureReader::FindCycle() {
  const std::vector<std::size_t> unmet = CountUnmetInputs();
  const auto is_stuck = [&](std::size_t position) { return unmet[position] > 0; };
  std::size_t position = 0;
  while (position < unmet.size() && !is_stuck(position)) ++position;
  if (position == unmet.size()) return;
  // Most stuck nodes are only downstream of the cycle. Following stuck inputs from any of them
  // leads onto it.
  for (std::vector<bool> is_seen(unmet.size()); !is_seen[position];) {
    is_seen[position] = true;
    const auto input = std::ranges::find_if(vertices_[position].inputs, is_stuck);
    if (input != vertices_[position].inputs.end()) position = *input;
  }
  Note("a cycle of nodes", "", TallyOf(vertices_[position]));
}

std::vector<StructureFault> StructureReader::Finish() && {
  FindMissingNodes();
  FindCycle();
  return std::move(faults_);
}

}  // namespace opcompat
