#include "graph/edit.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <stdexcept>
#include <utility>

#include "graph/file/wire.h"

namespace opcompat {
namespace {

// A range of the file, and the bytes that replace it.
struct Splice {
  std::string_view bytes{};
  std::string replacement{};
};

// Turns the edits that lie in `message` into splices, in the order of the file, and removes them
// from `edits`. Returns the new size of the message.
std::size_t PlanSplices(std::string_view message, std::span<const ModelEdit>& edits,
                        std::vector<Splice>& splices) {
  std::size_t size = message.size();
  const auto next_is_in = [&](std::string_view range) {
    return !edits.empty() && edits.front().part.data() >= range.data() &&
           edits.front().part.end() <= range.end();
  };
  WireFields fields(message);
  for (std::optional<WireField> field; next_is_in(message) && (field = fields.Next());) {
    if (!field->is_delimited || !next_is_in(field->payload)) continue;
    size -= field->whole.size();
    if (edits.front().part.size() == field->payload.size()) {
      Splice& splice = splices.emplace_back(Splice{field->whole});
      for (const std::string& replacement : edits.front().replacements) {
        splice.replacement += WireHeader(field->number, replacement.size()) + replacement;
      }
      size += splice.replacement.size();
      edits = edits.subspan(1);
      continue;
    }
    const std::size_t header = splices.size();
    splices.push_back({field->whole.substr(0, field->whole.size() - field->payload.size())});
    const std::size_t inner_size = PlanSplices(field->payload, edits, splices);
    splices[header].replacement = WireHeader(field->number, inner_size);
    size += splices[header].replacement.size() + inner_size;
  }
  return size;
}

// `out` may be `in`, if no splice makes the file longer.
void CopySpliced(const char* in, const std::vector<Splice>& splices, char* out) {
  for (const Splice& splice : splices) {
    const std::size_t kept = splice.bytes.data() - in;
    std::memmove(out, in, kept);
    out = std::ranges::copy(splice.replacement, out + kept).out;
    in = splice.bytes.data() + splice.bytes.size();
  }
}

}  // namespace

ModelFile ApplyEdits(Model model, std::vector<ModelEdit> edits) {
  model.graphs.clear();
  std::string& bytes = model.file->bytes;
  std::ranges::sort(edits, {}, [](const ModelEdit& edit) { return edit.part.data(); });
  std::span<const ModelEdit> pending = edits;
  std::vector<Splice> splices;
  const std::size_t size = PlanSplices(bytes, pending, splices);
  if (!pending.empty()) throw std::logic_error("an edit is not a field of the model's file");
  splices.push_back({std::string_view(bytes).substr(bytes.size())});
  const bool grows = std::ranges::any_of(splices, [](const Splice& splice) {
    return splice.replacement.size() > splice.bytes.size();
  });
  std::string copy(grows ? size : 0, '\0');
  CopySpliced(bytes.data(), splices, grows ? copy.data() : bytes.data());
  if (grows) bytes = std::move(copy);
  bytes.resize(size);
  return std::move(*model.file);
}

}  // namespace opcompat
