#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "base/text.h"
#include "kernels/shapes/signature.h"

namespace opcompat::kernels {
namespace {

bool HasSeveralRuns(const std::optional<ShapePattern>& pattern) {
  return pattern && std::ranges::count(*pattern, true, &SizePattern::is_run) > 1;
}

// The sizes that the names of a signature have been found to stand for.
class Bindings {
 public:
  explicit Bindings(const RuleContext& context) : context_(&context) {}

  // Returns false if the shape cannot fit, and otherwise learns from it.
  bool Match(const ShapePattern& pattern, const MaybeShape& shape) {
    if (!shape) return true;
    Shapes parts;
    int unsized_runs = 0;
    std::int64_t spare = RankOf(*shape);
    for (const SizePattern& size : pattern) {
      const MaybeShape& part = parts.emplace_back(Lookup(size));
      if (part) spare -= RankOf(*part);
      if (!part) ++unsized_runs;
    }
    if (spare < 0 || (spare > 0 && unsized_runs == 0)) return false;
    if (unsized_runs > 1) return true;
    auto next = shape->begin();
    for (MaybeShape& part : parts) {
      const Shape found(next, next + (part ? RankOf(*part) : spare));
      next += RankOf(found);
      if (!AreCompatible(part, found)) return false;
      part = found;
    }
    return BindAll(pattern, parts);
  }

  MaybeShape Build(const ShapePattern& pattern) const {
    Shape shape;
    for (const SizePattern& size : pattern) {
      const MaybeShape part = Lookup(size);
      if (!part) return std::nullopt;
      shape = Chain(std::move(shape), *part);
    }
    return shape;
  }

  // "[...,?,4]".
  std::string Show(const ShapePattern& pattern) const {
    std::vector<std::string> sizes;
    for (const SizePattern& size : pattern) {
      const MaybeShape part = Lookup(size);
      if (!part) sizes.emplace_back("...");
      for (const std::int64_t known : part.value_or(Shape{})) {
        const bool is_repeated =
            !size.is_run && std::ranges::count(pattern, size.name, &SizePattern::name) > 1;
        const std::string_view unknown = is_repeated && !size.name.empty() ? size.name : "?";
        sizes.push_back(IsKnown(known) ? std::to_string(known) : std::string(unknown));
      }
    }
    return "[" + Join(sizes, ",") + "]";
  }

 private:
  // A single size is returned as a shape of rank 1.
  MaybeShape Lookup(const SizePattern& size) const {
    if (size.kind == SizePattern::Kind::kNumber) return Shape{size.number};
    if (size.kind == SizePattern::Kind::kAttr) {
      if (size.is_run) return context_->ShapeAttr(size.name);
      return Shape{std::max(context_->node().Int(size.name), kUnknownSize)};
    }
    if (const auto bound = names_.find(size.name); bound != names_.end()) return bound->second;
    return size.is_run ? MaybeShape() : Shape{kUnknownSize};
  }

  // A name can occur twice in one pattern, so this can fail although each part fits by itself.
  bool BindAll(const ShapePattern& pattern, const Shapes& parts) {
    auto names = names_;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i].kind != SizePattern::Kind::kName) continue;
      MaybeShape& bound = names[pattern[i].name];
      if (!AreCompatible(bound, parts[i])) return false;
      bound = MergeShapes(bound, parts[i], "");
    }
    names_ = std::move(names);
    return true;
  }

  const RuleContext* context_;
  std::map<std::string_view, MaybeShape> names_;
};

MaybeShape ValuesOf(const ArgPattern& pattern, const RuleContext& context, int input) {
  if (pattern.reads_partly_known) return context.SizesAt(input);
  // Unless the pattern makes it a vector, the input is a single size.
  if (!pattern.shape || pattern.shape->empty()) return Shape{context.SizeAt(input)};
  return context.value(input) != nullptr
             ? SizesIn({.shape = context.input(input).shape, .value = context.input(input).value})
             : std::nullopt;
}

void MatchInput(const ArgPattern& pattern, const RuleContext& context, int input,
                Bindings& bindings) {
  const KnownTensor& tensor = context.input(input);
  if (pattern.may_be_scalar && (!tensor.shape || tensor.shape->empty())) {
    const std::int64_t size = pattern.reads_partly_known
                                  ? context.ScalarConstant(input).value_or(kUnknownSize)
                                  : kUnknownSize;
    if (size != kUnknownSize) {
      throw InvalidInput("{} must be a vector or -1, not {}", context.Name(input), size);
    }
    return;
  }
  const auto require = [&](const ShapePattern& wanted, const MaybeShape& shape,
                           std::string_view must, std::string_view has) {
    if (bindings.Match(wanted, shape)) return;
    throw InvalidInput("{} must {}{} {}, but {} {}", context.Name(input),
                       pattern.may_be_scalar ? "be a scalar or " : "", must, bindings.Show(wanted),
                       has, Describe(shape));
  };
  if (pattern.shape) require(*pattern.shape, tensor.shape, "have shape", "has");
  if (pattern.contents) require(*pattern.contents, tensor.contents, "hold values of shape", "has");
  if (pattern.values) require(*pattern.values, ValuesOf(pattern, context, input), "hold", "holds");
}

// The position among the flattened inputs at which each input arg starts, and then their count.
std::vector<int> InputOffsets(const OpNode& node) {
  std::vector<int> offsets{0};
  for (const pb::ArgDef& arg : node.op->input_arg()) {
    offsets.push_back(offsets.back() + static_cast<int>(node.TensorCount(arg)));
  }
  return offsets;
}

KnownTensor BuildOutput(const ArgPattern& pattern, const Bindings& bindings) {
  return {.shape = pattern.shape ? bindings.Build(*pattern.shape) : Shape{},
          .contents = pattern.contents ? bindings.Build(*pattern.contents) : std::nullopt};
}

}  // namespace

KnownTensors ApplySignature(const Signature& signature, const RuleContext& context) {
  const pb::OpDef& op = *context.node().op;
  const std::vector<int> offsets = InputOffsets(context.node());
  const int input_args = std::min(op.input_arg_size(), static_cast<int>(signature.inputs.size()));
  Bindings bindings(context);
  // A pattern with several runs can be split only once the other patterns have given their lengths.
  for (const bool is_second_round : {false, true}) {
    for (int arg = 0; arg < input_args; ++arg) {
      const ArgPattern& pattern = signature.inputs[arg];
      if ((HasSeveralRuns(pattern.shape) || HasSeveralRuns(pattern.contents)) != is_second_round) {
        continue;
      }
      for (int input = offsets[arg]; input < offsets[arg + 1]; ++input) {
        MatchInput(pattern, context, input, bindings);
      }
    }
  }
  KnownTensors outputs;
  if (!signature.outputs) return outputs;
  for (int arg = 0; arg < op.output_arg_size() && arg < std::ssize(*signature.outputs); ++arg) {
    const ArgPattern& pattern = (*signature.outputs)[arg];
    const std::int64_t count = context.node().TensorCount(op.output_arg(arg));
    for (int item = 0; item < count; ++item) {
      const int source = pattern.copied_input.value_or(input_args);
      if (!pattern.copied_input) {
        outputs.push_back(BuildOutput(pattern, bindings));
      } else if (source < op.input_arg_size() && offsets[source] + item < offsets[source + 1]) {
        const KnownTensor& input = context.input(offsets[source] + item);
        outputs.push_back({.shape = input.shape, .contents = input.contents});
      } else {
        outputs.emplace_back();
      }
    }
  }
  return outputs;
}

}  // namespace opcompat::kernels
