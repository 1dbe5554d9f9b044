// The builder-chain and spec-string readers, on C++ that needs no preprocessor.

#include "extract/preprocess/condition.h"
#include "extract/preprocess/safe_copy.h"
#include "extract/registration/builder_uses.h"
#include "extract/registration/direct_registrations.h"
#include "extract/registration/kernel_reader.h"
#include "extract/registration/op_reader.h"
#include "extract/registration/op_spec.h"
#include "extract/tensorflow/dtype_enum.h"
#include "extract/tensorflow/tensorflow_macros.h"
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

void ReadCApi(Tokens code, std::size_t at, Constants& constants, const BuildDtypes& dtypes) {
  const bool is_op = code[at].text == kNewOpBuilder;
  const auto read = [&](Tokens statements, const Token& /*place*/,
                        Constants& /*constants*/) -> std::optional<Unreadable> {
    const bool is_read = Accepts([&] {
      if (is_op) {
        OpReader(constants, dtypes, {}).Read(statements);
      } else {
        KernelReader(constants, dtypes).Read(statements);
      }
    });
    return is_read ? std::nullopt : std::optional(Unreadable());
  };
  BuilderUses(constants, is_op ? kOpBuilderApi : kKernelBuilderApi,
              {read, [](const Definition&) { return std::vector<Constants*>(); },
               [](const Token&) { return false; }})
      .Read(code, at);
}

void ReadRegistrations(std::string_view bytes, const BuildDtypes& dtypes) {
  const OneFileTree tree(bytes);
  const SourceSet sources(tree, {OneFileTree::kPath}, {}, "");
  const SourceFile& file = *sources.given().at(0);
  SafeCopy(file);
  const std::vector<Token> code = file.Code();
  Constants constants(code, file, sources);
  Findings findings;
  FindDirectRegistrations(code, constants, sources, findings);
  DefinesThatInvert(code);
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at].text == kNewOpBuilder || code[at].text == kNewKernelBuilder)
      Accepts([&] { ReadCApi(code, at, constants, dtypes); });
    if (!code[at].text.starts_with("REGISTER")) continue;
    constants.MoveTo(code[at]);
    const Tokens rest = Tokens(code).subspan(at);
    if (code[at].text == "REGISTER_OP") {
      Accepts([&] { FindInvalidParts(OpReader(constants, dtypes, {}).Read(rest)); });
    } else if (code[at].text == "REGISTER_KERNEL_BUILDER" || code[at].text == "REGISTER2") {
      Accepts([&] { KernelReader(constants, dtypes).Read(rest); });
    }
  }
}

}  // namespace

void FuzzRegistration(std::string_view bytes) {
  BuildDtypes dtypes;
  for (const TypeClass& type_class : kTypeClasses)
    dtypes.classes.emplace(type_class.function, std::vector{pb::DT_FLOAT, pb::DT_INT32});
  AddForkDtype("DT_POSIT16", dtypes);
  Accepts([&] { ParseAttrSpec(bytes, dtypes); });
  Accepts([&] { ParseArgSpec(bytes, AttrIndex(pb::OpDef::default_instance())); });
  Accepts([&] { ReadRegistrations(bytes, dtypes); });
  ReadDtypeEnum(bytes);
}

}  // namespace opcompat
