#include "kernels/op_table.h"

#include "base/text.h"

namespace opcompat::kernels {

// CMake writes a line OPCOMPAT_OP_FILE("family", NameOps) for each ops/family/name_ops.cc.
#define OPCOMPAT_OP_FILE(family, function) OpSpecs function();
#include "kernels/op_files.inc"
#undef OPCOMPAT_OP_FILE

const std::map<std::string_view, TableRow>& AllOps() {
  static const auto kTable = [] {
    std::map<std::string_view, TableRow> table;
    const auto add = [&](std::string_view family, const OpSpecs& specs) {
      for (const OpSpec& spec : specs) {
        if (!table.emplace(spec.name, TableRow{spec, family}).second)
          throw Error("the table of ops has {} twice", spec.name);
      }
    };
#define OPCOMPAT_OP_FILE(family, function) add(family, function());
#include "kernels/op_files.inc"
#undef OPCOMPAT_OP_FILE
    return table;
  }();
  return kTable;
}

const OpSpec* FindOp(std::string_view name) {
  const auto row = AllOps().find(name);
  return row == AllOps().end() ? nullptr : &row->second.spec;
}

const OpSpec& GetOp(std::string_view name) {
  if (const OpSpec* spec = FindOp(name)) return *spec;
  throw NoKernel("there is no reference kernel for {}", Printable(name));
}

}  // namespace opcompat::kernels
