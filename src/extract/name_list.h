#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// The ops that a converter or a backend says that it supports.
struct NameList {
  enum class Support { kNone, kPartial, kFull };
  struct Entry {
    std::string name{};
    int line = 0;
    // The next two come from the other columns of a table. This is the text of its cell of
    // versions, such as "7 ~ 18", or "" if there is no such column.
    std::string versions{};
    // The column and cell that deny or limit the op's support, such as "Supported: NO", or "".
    std::string status{};
    Support support = Support::kFull;
  };
  struct Section {
    // The text of the comment that heads the section, or "".
    std::string title{};
    std::vector<Entry> entries{};
    // True for a table beside the one whose heading calls it the default. The converter must be
    // asked for these ops, and their versions are numbered apart.
    bool is_extra = false;
    // The headers of a table's columns of marks and versions.
    std::vector<std::string> columns{};
  };

  std::string path{};
  std::vector<Section> sections{};

  std::size_t size() const;
};

// Whether `name` can be an op's, such as "Abs" or "Addons>Gelu".
bool IsListedName(std::string name);

// Reads an X-macro list, where the first argument of each call is a name, or a plain list of one
// name a line. A blank line and then a comment start a section. Throws for any other line, and if
// there are no names.
NameList ReadNameList(std::string_view bytes, const std::string& path);

}  // namespace opcompat
