#include "extract/registration/op_reader.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "extract/evaluate/statements.h"
#include "extract/registration/builder_calls.h"
#include "extract/registration/full_type.h"
#include "extract/registration/op_doc.h"
#include "extract/tensorflow/tensorflow_macros.h"
#include "registry/validity.h"

namespace opcompat {
namespace {

bool IsTrue(Tokens flag) {
  if (const std::optional<bool> truth = LiteralTruth(flag)) return *truth;
  throw Error("cannot tell whether {} is true", Excerpt(flag));
}

}  // namespace

bool IsInferenceCall(std::string_view name) {
  return name == "SetShapeFn" || name == "SetShapeInferenceFunction" ||
         name == "SetForwardTypeFn" || name == "SetReverseTypeFn";
}

OpReader::OpReader(Constants& constants, const BuildDtypes& dtypes, Location location, int file)
    : constants_(constants),
      dtypes_(dtypes),
      location_(std::move(location)),
      file_(file),
      line_(location_.line) {}

OpEntry OpReader::Read(Tokens tokens) {
  if (IsBuilderMacro(tokens[0].text)) {
    ReadMacro(tokens);
  } else {
    FollowBuilder(
        tokens, kOpBuilderApi, constants_,
        [&](const Call& call) { op_.set_name(constants_.String(call.Arguments(1)[0])); },
        [&](const Call& call) { ReadCApiCall(call); });
  }
  ParseSpecs();

  line_ = location_.line;
  if (!type_constructor_.empty()) ApplyTypeConstructor(type_constructor_, constants_, op_);
  for (const std::string& unknown_name : ApplyDoc(doc_, op_)) {
    Finding finding = MakeFinding(
        kInvalidOp, name(), unknown_name,
        fmt::format("its Doc describes '{}', which is not an input, output or attr", unknown_name),
        location_);
    finding.fix = "Correct the name, or indent the line: 'word:' at the start of one names a part.";
    findings_.push_back(std::move(finding));
  }
  OpEntry entry = MakeOpEntry(op_, location_);
  entry.lines = lines_;
  return entry;
}

void OpReader::ReadMacro(Tokens tokens) {
  const CallChain chain = ReadCallChain(tokens);
  if (chain.calls.empty() && IsAt(tokens, 1, "(")) RefuseChainEnd(tokens);
  if (chain.calls.empty()) throw Error("{} is not followed by the op's name", tokens[0].text);
  if (chain.calls[0].Is(kOpShimMacro)) {
    ReadShim(tokens.subspan(2));
  } else {
    op_.set_name(constants_.String(chain.calls[0].Arguments(1)[0]));
  }
  if (!IsAt(chain.rest, 0, ";")) RefuseChainEnd(chain.rest);
  for (const Call& call : std::span(chain.calls).subspan(1)) ReadCall(call);
}

// A TFLite op shim is a class whose static members supply the op's name, specs and documentation.
void OpReader::ReadShim(Tokens kernel_class) {
  op_.set_name(constants_.Member(kernel_class, "OpName"));
  for (const auto& [member, specs] :
       {std::pair{"Inputs", &inputs_}, {"Outputs", &outputs_}, {"Attrs", &attrs_}}) {
    for (std::string& text : constants_.MemberList(kernel_class, member)) {
      specs->push_back({std::move(text), line_});
    }
  }
  doc_ = constants_.Member(kernel_class, "kDoc");
}

// The C API has one function for each method of the C++ builder, and its flags take a value.
void OpReader::ReadCApiCall(Call call) {
  Token method = *call.name;
  if (method.text.starts_with("Add")) method.text.remove_prefix(std::string_view("Add").size());
  call.name = &method;
  line_ = LineOf(method);
  const bool is_flag = method.text.starts_with("Set") && !IsInferenceCall(method.text);
  if (!is_flag || IsTrue(call.Arguments(1)[0])) ReadCall(call);
}

void OpReader::ReadCall(const Call& call) {
  line_ = LineOf(*call.name);
  if (call.Is("Attr") || call.Is("Input") || call.Is("Output")) {
    std::vector<Spec>& specs = call.Is("Attr") ? attrs_ : call.Is("Input") ? inputs_ : outputs_;
    specs.push_back({constants_.String(call.Arguments(1)[0]), line_});
  } else if (call.Is("Doc")) {
    if (!doc_.empty()) throw Error("Doc is called twice");
    doc_ = constants_.String(call.Arguments(1)[0]);
  } else if (call.Is("Deprecated")) {
    if (op_.has_deprecation()) throw Error("Deprecated is called twice");
    op_.mutable_deprecation()->set_version(constants_.Integer(call.Arguments(2)[0]));
    op_.mutable_deprecation()->set_explanation(constants_.String(call.arguments[1]));
    lines_.deprecation = line_;
  } else if (call.Is("ControlOutput")) {
    op_.add_control_output(constants_.String(call.Arguments(1)[0]));
  } else if (call.Is("SetTypeConstructor")) {
    type_constructor_ = call.Arguments(1)[0];
  } else if (call.Is("SetIsStateful") || call.Is("SetDoNotOptimize")) {
    op_.set_is_stateful(true);
  } else if (call.Is("SetIsCommutative")) {
    op_.set_is_commutative(true);
  } else if (call.Is("SetIsAggregate")) {
    op_.set_is_aggregate(true);
  } else if (call.Is("SetAllowsUninitializedInput")) {
    op_.set_allows_uninitialized_input(true);
  } else if (call.Is("SetIsDistributedCommunication")) {
    op_.set_is_distributed_communication(true);
  } else if (!IsInferenceCall(call.name->text)) {
    throw Error(
        "'{}' is not a call of the op builder; if it is a macro, add its header's folder with -I",
        call.name->text);
  }
}

// An arg can refer to an attr that is declared later in the chain, so the attrs are parsed first.
void OpReader::ParseSpecs() {
  const auto for_each = [&](std::string_view call, const std::vector<Spec>& specs,
                            std::vector<int>& lines, const auto& parse) {
    for (const Spec& spec : specs) {
      lines.push_back(line_ = spec.line);
      try {
        parse(spec.text);
      } catch (const Error& error) {
        throw Error("{}(\"{}\"): {}", call, Abbreviate(spec.text, 80), error.what());
      }
    }
  };
  for_each("Attr", attrs_, lines_.attrs, [&](std::string_view text) {
    AttrSpec spec = ParseAttrSpec(text, dtypes_);
    for (std::string& function : spec.type_classes)
      class_uses_.push_back({name(), spec.def.name(), std::move(function)});
    if (!spec.missing_dtypes.empty()) ReportMissingDtypes(spec);
    *op_.add_attr() = std::move(spec.def);
  });
  const AttrIndex attrs(op_);
  for_each("Input", inputs_, lines_.inputs, [&](std::string_view spec) {
    ImplyFromArg(*op_.add_input_arg() = ParseArgSpec(spec, attrs, dtypes_), attrs);
  });
  for_each("Output", outputs_, lines_.outputs, [&](std::string_view spec) {
    ImplyFromArg(*op_.add_output_arg() = ParseArgSpec(spec, attrs, dtypes_), attrs);
  });
}

void OpReader::ReportMissingDtypes(const AttrSpec& spec) {
  Finding finding = MakeFinding(kInvalidOp, name(), spec.def.name(),
                                fmt::format("{} lists {}, which the tree's types.proto lacks",
                                            spec.def.name(), JoinWithAnd(spec.missing_dtypes)),
                                {location_.path, line_});
  finding.cause = "an attr lists a dtype that the tree's types.proto lacks";
  finding.fix = "Restore the dtype, since TensorFlow will not start with this op.";
  findings_.push_back(std::move(finding));
}

// Applies TensorFlow's implicit rules: a resource arg makes the op stateful, and the attr that sets
// a list's length gets a minimum of 1 unless it declares its own.
void OpReader::ImplyFromArg(const pb::ArgDef& arg, const AttrIndex& attrs) {
  if (arg.type() == pb::DT_RESOURCE) op_.set_is_stateful(true);
  const int index =
      attrs.IndexOf(arg.number_attr().empty() ? arg.type_list_attr() : arg.number_attr());
  if (index < 0 || op_.attr(index).has_minimum()) return;
  op_.mutable_attr(index)->set_has_minimum(true);
  op_.mutable_attr(index)->set_minimum(1);
}

// A token that comes from another file is reported at the line of the registration.
int OpReader::LineOf(const Token& token) const {
  return token.file == file_ ? token.line : location_.line;
}

}  // namespace opcompat
