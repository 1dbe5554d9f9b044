#include "lite/lite_model.h"

#include <algorithm>
#include <filesystem>

#include "base/limits.h"
#include "base/text.h"
#include "lite/mapped_file.h"
#include "lite/subgraph_reader.h"

namespace opcompat {
namespace {

constexpr std::size_t kLongestLiteOpName = 1000;

void ReadLiteOps(VerifiedLiteFile& file, LiteModel& model) {
  file.Spend(SizeOf(file.root().ops()));
  for (std::size_t index = 0; index < SizeOf(file.root().ops()); ++index) {
    const fb::Op& source = *file.root().ops()->Get(index);
    // Old converters write only the short code.
    LiteOpCode op{.code = std::max<int>(source.code(), source.short_code()),
                  .short_code = source.short_code(),
                  .version = source.version()};
    if (op.is_custom()) op.custom_name = TextOf(source.custom_name());
    if (op.is_custom() && (op.custom_name.empty() || op.custom_name.size() > kLongestLiteOpName)) {
      throw file.Damage("a custom op has no name, or one of more than {} bytes",
                        kLongestLiteOpName);
    }
    model.ops.push_back(op);
  }
}

// Returns "" if the metadata is not what its name says. An interpreter does not need it.
std::string ConverterVersionIn(std::string_view metadata) {
  if (metadata.size() > kMebibyte) return {};
  // The copy is aligned, which a buffer in the file need not be.
  const std::vector<std::uint8_t> copy(metadata.begin(), metadata.end());
  flatbuffers::Verifier verifier(copy.data(), copy.size());
  if (!verifier.VerifyBuffer<fb::Conversion>(nullptr)) return {};
  const fb::Converter* converter = flatbuffers::GetRoot<fb::Conversion>(copy.data())->converter();
  return converter == nullptr ? "" : std::string(TextOf(converter->tensorflow_version()));
}

void ReadLiteMetadata(const VerifiedLiteFile& file, LiteModel& model) {
  std::string_view conversion;
  for (std::size_t index = 0; index < SizeOf(file.root().metadata()); ++index) {
    const fb::Metadata& metadata = *file.root().metadata()->Get(index);
    if (metadata.buffer() >= SizeOf(file.root().buffers())) continue;
    const std::string_view data = file.BufferData(metadata.buffer()).bytes;
    if (TextOf(metadata.name()) == "CONVERSION_METADATA") conversion = data;
    if (TextOf(metadata.name()) == "min_runtime_version") {
      // The text is padded with zeros.
      const std::string_view start = data.substr(0, 32);
      model.min_runtime_version = start.substr(0, start.find('\0'));
    }
  }
  model.tensorflow_version = ConverterVersionIn(conversion);
}

void CheckLiteSignatures(VerifiedLiteFile& file, const LiteModel& model) {
  for (std::size_t index = 0; index < SizeOf(file.root().signatures()); ++index) {
    const fb::Signature& signature = *file.root().signatures()->Get(index);
    if (signature.name() == nullptr || signature.subgraph() >= model.subgraphs.size()) {
      throw file.Damage("a signature has no name, or names a subgraph that does not exist");
    }
    for (const auto* tensors : {signature.inputs(), signature.outputs()}) {
      if (tensors == nullptr) throw file.Damage("a signature lacks its inputs or its outputs");
      file.Spend(tensors->size());
      for (const fb::NamedTensor* named : *tensors) {
        if (named->tensor() < model.subgraphs[signature.subgraph()].tensors.size()) continue;
        throw file.Damage("a signature names tensor {}, which does not exist", named->tensor());
      }
    }
  }
}

}  // namespace

bool IsLiteFile(const std::string& path) {
  std::error_code absent;
  const std::filesystem::file_status status = std::filesystem::status(path, absent);
  if (path == "-" || is_directory(status)) return false;
  if (Lowercase(path).ends_with(".tflite")) return true;
  if (!is_regular_file(status)) return false;
  const MappedFile file(path);
  return file.bytes().size() >= 8 && fb::FileBufferHasIdentifier(file.bytes().data());
}

LiteModel ReadLiteModel(std::string_view bytes, const std::string& label) {
  VerifiedLiteFile file(bytes, label);
  const fb::File& root = file.root();
  LiteModel model{.label = label,
                  .schema_version = root.schema_version(),
                  .description = TextOf(root.description())};
  if (SizeOf(root.subgraphs()) == 0) throw file.Damage("it has no subgraph");
  if (root.buffers() == nullptr) throw file.Damage("it has no buffers");
  ReadLiteOps(file, model);
  for (const fb::Subgraph* subgraph : *root.subgraphs()) ReadLiteSubgraph(file, *subgraph, model);
  CheckLiteSignatures(file, model);
  ReadLiteMetadata(file, model);
  return model;
}

}  // namespace opcompat
