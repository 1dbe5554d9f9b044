#include "run_op.h"

#include <cstdlib>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "kernels/core/arrays.h"
#include "registry/dtype.h"
#include "support/files.h"

namespace opcompat {

const pb::OpDef& BundledOp(std::string_view name) {
  static const Registry kOps = ParseRegistry(ReadFile(SourcePath("data/ops.pbtxt")));
  return *kOps.Get(name).def;
}

Tensor TensorOf(std::string_view text) {
  const std::size_t open = text.find('[');
  const std::size_t end = text.find(']') + 1;
  const pb::DataType dtype = DtypeFromShortName(text.substr(0, open)).value();
  const Shape shape = ParsePartialShape(text.substr(open, end - open)).dims.value();
  const std::vector<std::string_view> words = Split(Trim(text.substr(end)), ' ');
  const std::size_t parts = KindOf(dtype) == DtypeKind::kComplex ? 2 : 1;
  if (words.size() != parts * NumElements(shape))
    throw std::logic_error("miscounted: " + std::string(text));
  if (dtype == pb::DT_STRING) {
    Tensor tensor{.dtype = dtype, .shape = shape};
    for (const std::string_view word : words) tensor.strings.emplace_back(word == "_" ? "" : word);
    return tensor;
  }
  kernels::Array<kernels::Wide> values(words.size());
  for (int i = 0; i < values.size(); ++i)
    values[i] = std::strtold(std::string(words[i]).c_str(), nullptr);
  return {dtype, shape, kernels::Store(values, RealDtype(dtype), {values.size()}).bytes};
}

std::string TextOf(const Tensor& tensor) {
  std::string text = DtypeShortName(tensor.dtype) + DescribeShape(tensor.shape);
  for (const std::string& word : tensor.strings) text += " " + (word.empty() ? "_" : word);
  if (tensor.dtype == pb::DT_STRING) return text;
  const pb::DataType dtype = RealDtype(tensor.dtype);
  const Tensor parts{
      dtype, {static_cast<std::int64_t>(tensor.bytes.size() / ElementSize(dtype))}, tensor.bytes};
  for (const kernels::Wide value : kernels::Load<kernels::Wide>(parts)) {
    if (std::isnan(value)) {
      text += " nan";
    } else if (kernels::SignificantBits(dtype) == 0) {
      text += fmt::format(" {:.0f}", value);
    } else {
      // Adding zero drops the sign of a zero.
      text += dtype == pb::DT_DOUBLE ? fmt::format(" {}", static_cast<double>(value) + 0.0)
                                     : fmt::format(" {}", static_cast<float>(value) + 0.0F);
    }
  }
  return text;
}

std::string RunOp(const pb::OpDef& op, const std::vector<std::string>& inputs, AttrMap attrs) {
  std::vector<Tensor> tensors;
  tensors.reserve(inputs.size());
  for (const std::string& input : inputs) tensors.push_back(TensorOf(input));
  try {
    std::vector<std::string> outputs;
    for (const Tensor& output : RunKernel(MakeCall(op, std::move(attrs), tensors))) {
      output.CheckWellFormed();
      outputs.push_back(TextOf(output));
    }
    return Join(outputs, "; ");
  } catch (const InvalidInput& error) {
    return std::string("invalid: ") + error.what();
  } catch (const UndefinedDtype& error) {
    return std::string("undefined: ") + error.what();
  } catch (const NoKernel& error) {
    return std::string("no kernel: ") + error.what();
  }
}

std::string RunOp(std::string_view op, const std::vector<std::string>& inputs, AttrMap attrs) {
  return RunOp(BundledOp(op), inputs, std::move(attrs));
}

}  // namespace opcompat
