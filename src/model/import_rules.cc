#include "model/import_rules.h"

#include <string_view>

#include "base/installation.h"
#include "base/text.h"
#include "base/tsv.h"

namespace opcompat {

const ShapeAttrs& BundledShapeAttrs() {
  static const ShapeAttrs kAttrs = [] {
    ShapeAttrs attrs;
    for (const TsvRow& row : ReadTsv(BundledFile("shape-attrs.tsv"), {"op", "attrs"})) {
      for (const std::string_view attr : Split(row.at("attrs"), ' ')) {
        attrs.emplace(row.at("op"), attr);
      }
    }
    return attrs;
  }();
  return kAttrs;
}

}  // namespace opcompat
