#include <algorithm>

#include "base/limits.h"
#include "graph/file/wire.h"
#include "model/limits/newer_fields.h"

namespace opcompat {
namespace {

// The numbers of the fields on the way to the values. Our schema has no use for them otherwise.
enum SavedField {
  // Of a FunctionSpec, and of a saved concrete function.
  kArgumentSpec = 1,
  kDeclaredInputs = 5,
  kTracedInputs = 3,
  kTracedOutputs = 4,
  // Of a StructuredValue.
  kTypeSpec = 34,
  kListValue = 51,
  kTupleValue = 52,
  kDictValue = 53,
  kNamedTupleValue = 54,
  kTensorValue = 55,
  kNumpyValue = 56,
  // Of the messages in those.
  kItems = 1,
  kNamedItems = 2,
  kValueOfItem = 2,
  kSpecClass = 1,
  kSpecState = 2,
};

enum SpecClass { kVariableSpec = 9, kRegisteredSpec = 12, kExtensionSpec = 13 };

class SavedValueFinder {
 public:
  void AddEach(std::string_view message, int field, int depth = 0) {
    for (const std::string_view value : AllPayloads(message, field)) Add(value, depth + 1);
  }

  std::vector<NewerField> Finish() && {
    std::vector<NewerField> found{specs_, extensions_, aliases_, tensors_, arrays_};
    std::erase_if(found, [](const NewerField& field) { return field.payloads.empty(); });
    return found;
  }

 private:
  void Add(std::string_view value, int depth) {
    if (depth > kMaxNesting) return;
    for (WireFields fields(value); const std::optional<WireField> field = fields.Next();) {
      if (field->Is(kTensorValue)) tensors_.payloads.push_back(field->payload);
      if (field->Is(kNumpyValue)) arrays_.payloads.push_back(field->payload);
      if (field->Is(kTypeSpec)) AddSpec(field->payload, depth);
      if (field->Is(kListValue) || field->Is(kTupleValue)) AddEach(field->payload, kItems, depth);
      if (!field->Is(kDictValue) && !field->Is(kNamedTupleValue)) continue;
      for (const std::string_view item :
           AllPayloads(field->payload, field->Is(kDictValue) ? kItems : kNamedItems)) {
        AddEach(item, kValueOfItem, depth);
      }
    }
  }

  void AddSpec(std::string_view spec, int depth) {
    specs_.payloads.push_back(spec);
    int spec_class = 0;
    for (WireFields fields(spec); const std::optional<WireField> field = fields.Next();) {
      // A number below 128 is the field's last byte.
      if (field->number == kSpecClass) spec_class = static_cast<unsigned char>(field->whole.back());
    }
    if (spec_class == kRegisteredSpec || spec_class == kExtensionSpec) {
      extensions_.payloads.push_back(spec);
    }
    if (spec_class != kVariableSpec) return AddEach(spec, kSpecState, depth);
    // The state is the shape, the dtype, whether it is trainable, and the alias.
    const auto state = AllPayloads(LastPayload(LastPayload(spec, kSpecState), kTupleValue), kItems);
    if (state.size() == 4) aliases_.payloads.push_back(state.back());
  }

  NewerField specs_{"ragged, sparse or other composite argument", {1, 14}, {2, 4}, false};
  NewerField extensions_{"ExtensionType argument", {2, 4}, {2, 6}, false};
  NewerField aliases_{"alias of a variable argument", {2, 10}, {2, 11}};
  NewerField tensors_{"tensor as a default argument", {2, 12}, {2, 13}, false};
  NewerField arrays_{"NumPy array as a default argument", {2, 13}, {2, 14}, false};
};

}  // namespace

std::vector<NewerField> FindNewerSavedValues(const Model& model, const Graph& graph) {
  using Object = pb::SavedObject;
  using Objects = pb::SavedObjectGraph;
  if (!model.IsSavedModel()) return {};
  SavedValueFinder finder;
  const auto add_spec = [&](std::string_view object, int kind, int field) {
    const std::string_view spec = LastPayload(LastPayload(object, kind), field);
    finder.AddEach(spec, kArgumentSpec);
    finder.AddEach(spec, kDeclaredInputs);
  };
  for (const auto objects :
       AllPayloads(graph.bytes, pb::MetaGraphDef::kObjectGraphDefFieldNumber)) {
    for (const auto object : AllPayloads(objects, Objects::kNodesFieldNumber)) {
      add_spec(object, Object::kFunctionFieldNumber, Object::Function::kFunctionSpecFieldNumber);
      add_spec(object, Object::kBareConcreteFunctionFieldNumber,
               Object::BareFunction::kFunctionSpecFieldNumber);
    }
    for (const auto entry : AllPayloads(objects, Objects::kConcreteFunctionsFieldNumber)) {
      const auto function = LastPayload(entry, Objects::FunctionEntry::kValueFieldNumber);
      finder.AddEach(function, kTracedInputs);
      finder.AddEach(function, kTracedOutputs);
    }
  }
  return std::move(finder).Finish();
}

}  // namespace opcompat
