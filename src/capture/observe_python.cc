#include <algorithm>
#include <chrono>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"
#include "base/file.h"
#include "base/installation.h"
#include "base/subprocess.h"
#include "base/temp_folder.h"
#include "base/text.h"
#include "capture/observation.h"
#include "pbtxt/text_writer.h"
#include "runtime/session_config.h"

namespace opcompat {
namespace {

constexpr std::chrono::minutes kMaxCaptureTime{10};

template <typename Message>
Message ReadInspected(const std::string& path) {
  Message message;
  if (!message.ParseFromString(ReadFileUntracked(path)))
    throw Error("TensorFlow reported a malformed {}", message.GetDescriptor()->name());
  return message;
}

// The last line about a probe has its outcome.
std::vector<ProbeOutcome> ParseOutcomes(const std::string& text, std::size_t count) {
  using Kind = ProbeOutcome::Kind;
  const std::map<std::string, Kind> kinds{{"undecided", Kind::kUndecided},
                                          {"import-fails", Kind::kImportFails},
                                          {"run-fails", Kind::kRunFails},
                                          {"passes", Kind::kPasses}};
  std::vector<ProbeOutcome> outcomes(count);
  for (const std::string_view line : Split(text, '\n')) {
    const auto json = nlohmann::json::parse(line);
    outcomes.at(json.at("probe")) = {kinds.at(json.at("outcome")), json.at("message")};
  }
  return outcomes;
}

void AddPackageFacts(const nlohmann::json& package, Observation& observation) {
  pb::ReleaseFacts& facts = observation.facts;
  facts.set_version(package.at("version").get<std::string>());
  const std::set<std::string> loaded = package.at("names_in_op_libraries");
  for (const std::string& name : loaded) {
    if (std::ranges::count(observation.ops.op(), name, &pb::OpDef::name) > 0)
      facts.add_python_only_op(name);
  }
  const std::vector<std::string> kinds = package.at("saved_object_kinds");
  pb::Behaviour& behaviour = *facts.mutable_behaviour();
  behaviour.mutable_saved_objects()->mutable_kind()->Assign(kinds.begin(), kinds.end());
  if (!package.contains("stablehlo")) return;
  behaviour.mutable_stablehlo()->set_oldest(package.at("stablehlo").at(0).get<std::string>());
  behaviour.mutable_stablehlo()->set_newest(package.at("stablehlo").at(1).get<std::string>());
}

}  // namespace

void RunCaptureScript(const std::string& interpreter, const std::string& script,
                      const std::vector<std::string>& arguments, const std::string& result) {
  // TensorFlow would otherwise ask the network whether it runs in Google's cloud, decide by the
  // processor whether to use oneDNN, and run the probes on a GPU.
  Invocation python{.arguments = {interpreter, BundledFile("capture/" + script)},
                    .environment = {"NO_GCE_CHECK=true", "TF_ENABLE_ONEDNN_OPTS=0",
                                    "CUDA_VISIBLE_DEVICES=-1", "TF_CPP_MIN_LOG_LEVEL=3"}};
  python.arguments.insert(python.arguments.end(), arguments.begin(), arguments.end());
  const ProcessResult ended = RunProcess(python, "", kMaxCaptureTime);
  if (ended.status == 0 && std::filesystem::exists(result)) return;
  const std::vector<std::string_view> lines = Split(Trim(ended.errors), '\n');
  const std::string cause =
      ended.status < 0 ? fmt::format("it was ended by signal {}", -ended.status)
      : lines.empty()  ? "it did not run opcompat's script, so it may not be a Python interpreter"
                       : Printable(lines.back());
  throw Error("cannot capture {}: {}", interpreter, cause);
}

Observation ObservePython(const std::string& interpreter, const std::vector<std::string>& modules,
                          const std::vector<pb::GraphDef>& probes) {
  const TempFolder work;
  for (std::size_t index = 0; index < probes.size(); ++index)
    work.Write(fmt::format("{}.pb", index), ToBinary(probes[index]));
  work.Write("config.pb", fmt::format("{}{}", worker::kOneThread, worker::kOptimizerOff));
  std::vector<std::string> arguments{work.path()};
  arguments.insert(arguments.end(), modules.begin(), modules.end());
  // The script writes package.json last.
  RunCaptureScript(interpreter, "inspect_tensorflow.py", arguments, work.path() + "/package.json");

  const std::string folder = work.path() + "/";
  Observation observation{
      .ops = ReadInspected<pb::OpList>(folder + "ops.pb"),
      .versions = ReadInspected<pb::GraphDef>(folder + "empty_graph.pb").versions(),
      .outcomes = ParseOutcomes(ReadFileUntracked(folder + "outcomes.jsonl"), probes.size())};
  if (std::filesystem::exists(folder + "kernels.pb"))
    observation.kernels = ReadInspected<pb::KernelList>(folder + "kernels.pb");
  if (const std::string path = folder + "kernels_after_probes.pb"; std::filesystem::exists(path))
    observation.kernels_after_probes = ReadInspected<pb::KernelList>(path);
  AddPackageFacts(nlohmann::json::parse(ReadFileUntracked(folder + "package.json")), observation);
  return observation;
}

}  // namespace opcompat
