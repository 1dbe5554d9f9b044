// X-macro lists and plain lists of op names.

#include "extract/name_list.h"

#include "fuzz_target.h"

namespace opcompat {

void FuzzNameList(std::string_view bytes) {
  Accepts([&] { Require(ReadNameList(bytes, "f").size() > 0, "a list that is read has a name"); });
}

}  // namespace opcompat
