#include "model/passes/node_faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <span>

#include "base/text.h"
#include "graph/node_def.h"
#include "model/import_rules.h"
#include "model/inert_attrs.h"
#include "model/model_rules.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"
#include "registry/op_def.h"

namespace opcompat {

const Rule kUnknownAttr{
    .id = "unknown-attr",
    .severity = Severity::kError,
    .why =
        "A node has an attr that its op lacks in that runtime. Older releases fail with \"NodeDef "
        "mentions attr\". Newer ones ignore it, which is a warning unless it is at its default or "
        "cannot change results.",
    .example = "A graph from 1.14 has Conv2D's explicit_paddings, which 1.10 lacks.",
    .fix = "Upgrade the runtime, or remove attrs at their defaults with --strip-defaults.",
};

const Rule kMissingAttr{
    .id = "missing-attr",
    .severity = Severity::kError,
    .why =
        "A node lacks an attr that has no default. Dtypes and lengths are not inferred on import.",
    .example = "A Conv2D node has no padding.",
    .fix = "Set the attr on the node, or give it a default in the op.",
};

const Rule kDtypeNotAllowed{
    .id = "dtype-not-allowed",
    .severity = Severity::kError,
    .why = "A node has a dtype that the runtime's op does not allow, or that the release lacks.",
    .example = "ArgMax with T = complex64, which 2.12 stopped allowing.",
    .fix = "Cast to a dtype that the op allows, and export the model again.",
};

const Rule kAttrValue{
    .id = "attr-value",
    .severity = Severity::kError,
    .why = "An attr's value is of the wrong kind, below its minimum, or not among those allowed.",
    .example = "A Conv2D node has padding = \"FULL\".",
    .fix = "Give the attr a value that the op accepts.",
};

const Rule kInputCount{
    .id = "input-count",
    .severity = Severity::kError,
    .why = "A node has more or fewer data inputs than its op takes.",
    .example = "An Add node has one input.",
    .fix = "Give the node the inputs that the op takes.",
};

const Rule kDeprecatedOp{
    .id = "deprecated-op",
    .severity = Severity::kError,
    .why =
        "The graph's producer version is at or above the one that removed the op, so the import "
        "fails with \"not available in GraphDef version\".",
    .example = "A graph with producer 8 has TopK, which version 7 removed.",
    .fix = "Export the model again without the op.",
};

const Rule kDefaultDiffers{
    .id = "default-differs",
    .severity = Severity::kWarning,
    .why =
        "A node leaves an attr at its default, and the runtime's default is not the producer's. "
        "The graph loads and can compute something else.",
    .example = "A node has no 'axis', which was 0 by default when it was saved and is -1 now.",
    .fix = "Set the attr on the node, or restore the default.",
};

namespace {

std::string ShortValue(const pb::AttrValue& value) {
  constexpr std::size_t kLongestValue = 80;
  return Abbreviate(DescribeAttrValue(value), kLongestValue);
}

bool IsPlaceholder(const pb::AttrValue& value) { return !value.placeholder().empty(); }

class NodeJudge {
 public:
  NodeJudge(const pb::OpDef& op, const PassContext& context)
      : op_(op),
        attrs_(op),
        attrs_of_args_(AttrsOfArgs(op)),
        is_function_(context.graph().functions.contains(op.name())),
        graph_(context.graph()),
        producer_(context.producer),
        layouts_(context.layouts) {
    for (const pb::AttrDef& attr : op.attr()) {
      if (IsTypeAttr(attr)) type_attrs_.push_back(&attr);
      if (auto fault = FaultIfOmitted(attr))
        omission_faults_.emplace_back(&attr, *std::move(fault));
    }
  }

  void Judge(const Use& use) {
    use_ = &use;
    has_valid_values_ = true;
    for (const pb::AttrEntry& given : use.form->node.attr()) {
      if (const pb::AttrDef* attr = attrs_.Find(given.key())) {
        CheckValue(given.value(), *attr);
      } else if (!use.is_binding) {
        AddUnknownAttr(given);
      }
    }
    if (!use.is_binding) {
      CheckOmittedAttrs();
      CheckInputCount();
      CheckDeprecation();
    }
    if (!has_valid_values_) return;
    // A function is placed softly, so only the pins of the main graph bind.
    const Pin pin = use.site.depth == Depth::kGraph ? PinOf(use.form->node.device()) : Pin::kNone;
    verdict_.kernels[{ChosenDtypes(), pin, use.form->asks_for_labelled_kernel}][use.site].Add(
        use.nodes);
  }

  SignatureVerdict Finish() && { return std::move(verdict_); }

 private:
  void Add(ModelFault fault) {
    fault.op = op_.name();
    verdict_.faults[std::move(fault)][use_->site].Add(use_->nodes);
  }

  Stage StageOfFaultIn(const pb::AttrDef& attr, bool has_right_type) const {
    if (attrs_of_args_.contains(attr.name())) {
      return has_right_type ? Stage::kValidation : Stage::kConstruction;
    }
    const bool is_read = is_function_ || BundledShapeAttrs().contains({op_.name(), attr.name()});
    return is_read ? Stage::kShapes : Stage::kValidation;
  }

  void AddUnknownAttr(const pb::AttrEntry& attr) {
    // A call may pass an attr that the function does not declare, except in the main graph.
    if (is_function_ && use_->site.depth != Depth::kGraph) return;
    const bool is_default = producer_.IsDefault(op_.name(), attr);
    const bool has_default = producer_.DefaultOf(op_.name(), attr.key()) != nullptr;
    // A TensorArray of dynamic size sets this, and then writes past the end of its list.
    const bool is_needed = op_.name() == "TensorListSetItem" &&
                           attr.key() == "resize_if_index_out_of_bounds" && attr.value().b();
    Add({.rule = &kUnknownAttr,
         .subject = attr.key(),
         .problem = fmt::format("attr '{}'{} is unknown", attr.key(),
                                is_default                 ? ", at its default,"
                                : has_default || is_needed ? ", not at its default,"
                                                           : ""),
         .workaround = is_default ? "remove it with --strip-defaults -o OUT"
                       : IsInertAttr(op_.name(), attr.key())
                           ? "remove the attr, which does not affect results"
                           : "export the model without the feature that sets the attr",
         .is_at_default = is_default,
         .is_needed_to_run = is_needed});
  }

  void CheckValue(const pb::AttrValue& value, const pb::AttrDef& attr) {
    if (IsPlaceholder(value) && use_->site.depth != Depth::kGraph) return;
    const std::optional<ValueFault> fault = FindValueFault(value, attr);
    if (!fault) return;
    has_valid_values_ = false;
    const bool has_right_type = !FindTypeFault(value, attr.type());
    if (fault->kind == ValueFault::Kind::kDtypeNotAllowed && has_right_type) {
      const std::vector<pb::DataType> held = DtypesOfValue(value);
      for (const pb::DataType dtype : std::set(held.begin(), held.end())) {
        if (std::ranges::count(attr.allowed_values().list().type(), dtype) > 0) continue;
        Add(DtypeFault(op_.name(), attr.name(), dtype));
      }
      return;
    }
    // The message does not list the allowed strings. They differ between releases, which would
    // split one fault into several.
    const bool is_other_string = fault->kind == ValueFault::Kind::kStringNotAllowed;
    Add({.rule = &kAttrValue,
         .subject = attr.name(),
         .problem = is_other_string ? fmt::format("attr '{}' = {} is not allowed", attr.name(),
                                                  ShortValue(value))
                                    : fmt::format("attr '{}' {},", attr.name(), fault->message),
         .stage = StageOfFaultIn(attr, has_right_type)});
  }

  std::optional<ModelFault> FaultIfOmitted(const pb::AttrDef& attr) {
    if (!attr.has_default_value()) {
      return ModelFault{
          .rule = &kMissingAttr,
          .subject = attr.name(),
          .problem = fmt::format("attr '{}' is missing, and has no default", attr.name()),
          .stage = StageOfFaultIn(attr, false)};
    }
    const pb::AttrDef* producer_attr = producer_.DeclaredAttr(op_.name(), attr.name());
    if (producer_attr == nullptr || !producer_attr->has_default_value() ||
        AttrValuesEqual(producer_attr->default_value(), attr.default_value())) {
      return std::nullopt;
    }
    return ModelFault{
        .rule = &kDefaultDiffers,
        .subject = attr.name(),
        .problem = fmt::format("attr '{}' was left at its default {}, which is {}", attr.name(),
                               ShortValue(producer_attr->default_value()),
                               ShortValue(attr.default_value())),
        .stage = Stage::kRisk};
  }

  void CheckOmittedAttrs() {
    for (const auto& [attr, fault] : omission_faults_) {
      if (FindNodeAttr(use_->form->node, attr->name()) != nullptr) continue;
      if (!attr->has_default_value()) has_valid_values_ = false;
      Add(fault);
    }
  }

  void CheckInputCount() {
    const NodeForm& form = *use_->form;
    const std::optional<std::int64_t> count = layouts_.Of(form, op_).inputs.size();
    if (!count) return;
    const std::int64_t expected = *count;
    if (form.has_list_input ? form.input_count <= expected : form.input_count == expected) return;
    Add({.rule = &kInputCount,
         .problem =
             fmt::format("is given {}{}, but takes {}", form.has_list_input ? "at least " : "",
                         Count(form.input_count, "input"), expected),
         .stage = Stage::kConstruction});
  }

  void CheckDeprecation() {
    const int graph_version = graph_.versions.producer();
    if (!op_.has_deprecation() || graph_version < op_.deprecation().version()) return;
    Add({.rule = &kDeprecatedOp,
         .problem =
             fmt::format("is not available in GraphDef version {}, since version {} removed it,",
                         graph_version, op_.deprecation().version())});
  }

  DtypeChoice ChosenDtypes() const {
    const NodeForm& form = *use_->form;
    std::span<const pb::AttrDef* const> attrs = type_attrs_;
    // A binding has only one attr, and says nothing about the others.
    const pb::AttrDef* bound = use_->is_binding ? attrs_.Find(form.node.attr(0).key()) : nullptr;
    if (use_->is_binding) attrs = {&bound, bound != nullptr && IsTypeAttr(*bound) ? 1U : 0U};
    DtypeChoice choice;
    for (const pb::AttrDef* attr : attrs) {
      const pb::AttrValue* value = ValueOrDefault(form.node, attr);
      if (value == nullptr) continue;
      const std::vector<pb::DataType> held = DtypesOfValue(*value);
      for (const pb::DataType dtype : std::set(held.begin(), held.end())) {
        choice.emplace_back(attr->name(), dtype);
      }
    }
    return choice;
  }

  const pb::OpDef& op_;
  const AttrIndex attrs_;
  const std::set<std::string_view> attrs_of_args_;
  const bool is_function_;
  const Graph& graph_;
  Producer& producer_;
  LayoutCache& layouts_;
  std::vector<const pb::AttrDef*> type_attrs_;
  // The attrs that a node should not leave out, each with the fault that leaving it out causes.
  std::vector<std::pair<const pb::AttrDef*, ModelFault>> omission_faults_;
  SignatureVerdict verdict_;
  const Use* use_ = nullptr;
  bool has_valid_values_ = true;
};

}  // namespace

SignatureVerdict JudgeNodes(const std::vector<Use>& uses, const pb::OpDef& op,
                            const PassContext& context) {
  NodeJudge judge(op, context);
  for (const Use& use : uses) judge.Judge(use);
  return std::move(judge).Finish();
}

ModelFault DtypeFault(const std::string& op, const std::string& attr, pb::DataType dtype) {
  return {.rule = &kDtypeNotAllowed,
          .op = op,
          .subject = attr,
          .problem = fmt::format("{} = {} is not allowed", attr, DtypeShortName(dtype)),
          .fails_placement = true};
}

}  // namespace opcompat
