// The builder-chain and spec-string readers, on C++ that needs no preprocessor.

#include "extract/preprocess/safe_copy.h"
#include "extract/registration/kernel_reader.h"
#include "extract/registration/op_reader.h"
#include "extract/registration/op_spec.h"
#include "fuzz_target.h"
#include "registry/validity.h"

namespace opcompat {
namespace {

class OneFileTree : public SourceTree {
 public:
  static constexpr char kPath[] = "/ops.cc";

  explicit OneFileTree(std::string_view bytes) : bytes_(bytes) {}

  std::optional<Path> Locate(const Path& path) const override {
    return path == kPath ? std::optional(path) : std::nullopt;
  }
  std::string Read(const Path& /*path*/) const override { return std::string(bytes_); }
  bool IsRoot(const Path& /*folder*/) const override { return true; }
  std::string Display(const Path& path) const override { return path; }

 private:
  std::string_view bytes_;
};

void ReadRegistrations(std::string_view bytes, const TypeClasses& classes) {
  const OneFileTree tree(bytes);
  const SourceSet sources(tree, {OneFileTree::kPath}, {}, "");
  const SourceFile& file = *sources.given().at(0);
  SafeCopy(file);
  const std::vector<Token> code = file.Code();
  Constants constants(code, file, sources);
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (!code[at].text.starts_with("REGISTER")) continue;
    constants.MoveTo(code[at]);
    const Tokens rest = Tokens(code).subspan(at);
    if (code[at].text == "REGISTER_OP") {
      Accepts([&] { FindInvalidParts(OpReader(constants, classes, {}).Read(rest)); });
    } else if (code[at].text == "REGISTER_KERNEL_BUILDER" || code[at].text == "REGISTER2") {
      Accepts([&] { KernelReader(constants).Read(rest); });
    }
  }
}

}  // namespace

void FuzzRegistration(std::string_view bytes) {
  const TypeClasses classes{{"numbertype", {pb::DT_FLOAT, pb::DT_INT32}}};
  Accepts([&] { ParseAttrSpec(bytes, classes); });
  Accepts([&] { ParseArgSpec(bytes, AttrIndex(pb::OpDef::default_instance())); });
  Accepts([&] { ReadRegistrations(bytes, classes); });
}

}  // namespace opcompat
