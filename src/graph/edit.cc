#include "graph/edit.h"

#include <algorithm>
#include <cstring>
#include <functional>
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

bool Encloses(std::string_view range, std::string_view part) {
  return std::less_equal()(range.begin(), part.begin()) &&
         std::less_equal()(part.end(), range.end());
}

bool IsSameRange(std::string_view a, std::string_view b) {
  return a.data() == b.data() && a.size() == b.size();
}

// Turns changes into splices. Both are in the order of the file.
class SplicePlanner {
 public:
  SplicePlanner(std::span<const ModelEdit> edits, std::span<const ModelAddition> additions)
      : edits_(edits), additions_(additions) {}

  // Plans the changes that lie in `message`, and returns its new size.
  std::size_t Plan(std::string_view message) {
    std::string added;
    for (; !additions_.empty() && IsSameRange(additions_.front().message, message);
         additions_ = additions_.subspan(1)) {
      added += additions_.front().fields;
    }
    std::size_t size = message.size() + added.size();
    WireFields fields(message);
    for (std::optional<WireField> field; HasChangeIn(message) && (field = fields.Next());) {
      if (!field->is_delimited || !HasChangeIn(field->payload)) continue;
      const bool is_replaced = !edits_.empty() && IsSameRange(edits_.front().part, field->payload);
      size = size - field->whole.size() + (is_replaced ? Replace(*field) : PlanInside(*field));
    }
    if (!added.empty()) splices_.push_back({message.substr(message.size()), std::move(added)});
    return size;
  }

  std::vector<Splice> Finish() && {
    if (!edits_.empty() || !additions_.empty()) {
      throw std::logic_error("a change is not to a field of the model, or lies in an edited part");
    }
    return std::move(splices_);
  }

 private:
  bool HasChangeIn(std::string_view range) const {
    return (!edits_.empty() && Encloses(range, edits_.front().part)) ||
           (!additions_.empty() && Encloses(range, additions_.front().message));
  }

  // These two return the new size of the field.
  std::size_t Replace(const WireField& field) {
    Splice& splice = splices_.emplace_back(Splice{field.whole});
    for (const std::string& replacement : edits_.front().replacements) {
      splice.replacement.append(WireHeader(field.number, replacement.size())).append(replacement);
    }
    edits_ = edits_.subspan(1);
    return splice.replacement.size();
  }

  std::size_t PlanInside(const WireField& field) {
    const std::size_t header = splices_.size();
    splices_.push_back({field.whole.substr(0, field.whole.size() - field.payload.size())});
    const std::size_t size = Plan(field.payload);
    splices_[header].replacement = WireHeader(field.number, size);
    return splices_[header].replacement.size() + size;
  }

  std::span<const ModelEdit> edits_;
  std::span<const ModelAddition> additions_;
  std::vector<Splice> splices_;
};

// A range of the file that stays, and where it goes.
struct KeptRange {
  std::size_t from = 0, to = 0, size = 0;
};

// Each splice follows the kept range of the same position. The last splice is at the file's end.
std::vector<KeptRange> KeptRangesOf(const std::string& bytes, const std::vector<Splice>& splices) {
  std::vector<KeptRange> ranges;
  std::size_t from = 0, to = 0;
  for (const Splice& splice : splices) {
    const std::size_t start = splice.bytes.data() - bytes.data();
    ranges.push_back({from, to, start - from});
    to += start - from + splice.replacement.size();
    from = start + splice.bytes.size();
  }
  return ranges;
}

// Ranges that go left move first to last, and the others last to first, so that none is overwritten
// before it has moved.
void SpliceInPlace(std::string& bytes, const std::vector<Splice>& splices, std::size_t size) {
  const std::vector<KeptRange> ranges = KeptRangesOf(bytes, splices);
  bytes.resize(std::max(size, bytes.size()));
  const auto move = [&](const KeptRange& range) {
    std::memmove(bytes.data() + range.to, bytes.data() + range.from, range.size);
  };
  for (const KeptRange& range : ranges) {
    if (range.to < range.from) move(range);
  }
  for (auto range = ranges.rbegin(); range != ranges.rend(); ++range) {
    if (range->to > range->from) move(*range);
  }
  for (std::size_t i = 0; i < splices.size(); ++i) {
    std::ranges::copy(splices[i].replacement, bytes.data() + ranges[i].to + ranges[i].size);
  }
  bytes.resize(size);
}

}  // namespace

ModelFile ApplyEdits(Model model, std::vector<ModelEdit> edits,
                     std::vector<ModelAddition> additions) {
  model.graphs.clear();
  if (edits.empty() && additions.empty()) return std::move(*model.file);
  model.file->is_edited = true;
  // The nodes no longer match the lines of the file that was read.
  model.file->outline = {};
  std::string& bytes = model.file->bytes;
  std::ranges::sort(edits, {}, [](const ModelEdit& edit) { return edit.part.data(); });
  std::ranges::stable_sort(additions, {},
                           [](const ModelAddition& addition) { return addition.message.data(); });
  SplicePlanner planner(edits, additions);
  const std::size_t size = planner.Plan(bytes);
  std::vector<Splice> splices = std::move(planner).Finish();
  splices.push_back({std::string_view(bytes).substr(bytes.size())});
  SpliceInPlace(bytes, splices, size);
  return std::move(*model.file);
}

}  // namespace opcompat
