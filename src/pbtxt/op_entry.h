#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/location.h"
#include "proto/op_def.pb.h"

namespace opcompat {

// The line number of each part of an op, in the order of the OpDef. A part with no line number is
// reported at the op's line.
struct PartLines {
  std::vector<int> inputs{}, outputs{}, attrs{};
  int deprecation = 0;
};

// What a dated release does not know about one of its ops. These parts are reported as unchecked,
// and never as missing or wrong.
struct UnknownParts {
  // True if nothing but the op's name is certain. The OpDef is then a guess, or has only the name.
  bool signature = false;
  // The attrs that the op has, but whose definitions are not certain. The OpDef may lack them.
  std::vector<std::string> attrs{};
};

// An OpDef and where it was read.
struct OpEntry {
  // One reader shares this pointer among entries with identical text, so comparing pointers is a
  // fast path for comparing ops.
  std::shared_ptr<const pb::OpDef> def{};
  Location location{};
  PartLines lines{};
  // The byte range of the `op { ... }` block in its file. Both are 0 if the entry was not read from
  // such a block.
  std::size_t begin = 0, end = 0;
  // False only where the reader has proved that our schema knows every field.
  bool may_have_unknown_fields = true;
  // The replacement that the op's deprecation message names. It is set by sources that do not keep
  // the message itself, such as the bundled releases.
  std::string named_successor{};
  // Null if the whole signature is known, as it is for every source but a dated release.
  std::shared_ptr<const UnknownParts> unknown{};

  const std::string& name() const { return def->name(); }

  Location InputLocation(std::size_t index) const { return PartLocation(lines.inputs, index); }
  Location OutputLocation(std::size_t index) const { return PartLocation(lines.outputs, index); }
  Location AttrLocation(std::size_t index) const { return PartLocation(lines.attrs, index); }
  Location DeprecationLocation() const { return PartLocation({lines.deprecation}, 0); }

  // Returns the location of the attr or arg named `subject`, or of the op if there is none.
  Location LocationOf(std::string_view subject) const;

 private:
  Location PartLocation(const std::vector<int>& part_lines, std::size_t index) const;
};

OpEntry MakeOpEntry(pb::OpDef def, Location location);

}  // namespace opcompat
