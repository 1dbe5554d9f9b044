#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/location.h"
#include "proto/op_def.pb.h"

namespace opcompat {

// The line of each part of an op, in the order of the OpDef. A missing line means the op's own.
struct PartLines {
  std::vector<int> inputs{}, outputs{}, attrs{};
  int deprecation = 0;
};

// An OpDef and where it was read.
struct OpEntry {
  // Entries read from equal text by one reader share this, so equal pointers mean equal ops.
  std::shared_ptr<const pb::OpDef> def{};
  Location location{};
  PartLines lines{};
  // The bytes of `op { ... }` in its file; both 0 where the entry is not such a block.
  std::size_t begin = 0, end = 0;
  // False only where the reader has proved that our schema knows every field.
  bool may_have_unknown_fields = true;
  // The op that its deprecation names, from a source that keeps no prose.
  std::string named_successor{};

  const std::string& name() const { return def->name(); }

  Location InputLocation(std::size_t index) const { return PartLocation(lines.inputs, index); }
  Location OutputLocation(std::size_t index) const { return PartLocation(lines.outputs, index); }
  Location AttrLocation(std::size_t index) const { return PartLocation(lines.attrs, index); }
  Location DeprecationLocation() const { return PartLocation({lines.deprecation}, 0); }

  // The place of the attr or arg called `subject`, else of the op.
  Location LocationOf(std::string_view subject) const;

 private:
  Location PartLocation(const std::vector<int>& part_lines, std::size_t index) const;
};

OpEntry MakeOpEntry(pb::OpDef def, Location location);

}  // namespace opcompat
