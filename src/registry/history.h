#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pbtxt/op_entry.h"
#include "registry/registry.h"

namespace opcompat {

// Every signature that each op has had.
class History {
 public:
  using EntriesByOp = std::map<std::string, std::vector<OpEntry>, std::less<>>;

  History() = default;
  // The entries of each op must be ordered oldest first. Entries of different ops may be
  // interleaved.
  History(std::string label, std::vector<OpEntry> entries);
  // Creates a history with one entry for each op of `registry`.
  explicit History(const Registry& registry);

  // Adds entries after those that it has, as the constructor takes them.
  void Append(std::vector<OpEntry> entries);

  const std::string& label() const { return label_; }
  const EntriesByOp& ops() const { return ops_; }
  std::size_t entry_count() const { return entry_count_; }

  // Returns the op's entries, oldest first, or an empty span if the op is not in the history.
  std::span<const OpEntry> Find(std::string_view name) const;

  // The last entry of each op.
  Registry Latest() const;

 private:
  std::string label_;
  EntriesByOp ops_;
  std::size_t entry_count_ = 0;
};

}  // namespace opcompat
