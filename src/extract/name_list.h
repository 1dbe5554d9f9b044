#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// The ops that a converter or a backend says that it supports.
struct NameList {
  struct Entry {
    std::string name{};
    int line = 0;
  };
  struct Section {
    // The text of the comment that heads the section, or "".
    std::string title{};
    std::vector<Entry> entries{};
  };

  std::string path{};
  std::vector<Section> sections{};

  std::size_t size() const;
};

// Reads an X-macro list, where the first argument of each call is a name, or a plain list of one
// name a line. A blank line and then a comment start a section. Throws for any other line, and if
// there are no names.
NameList ReadNameList(std::string_view bytes, const std::string& path);

}  // namespace opcompat
