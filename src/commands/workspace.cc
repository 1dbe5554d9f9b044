#include "commands/workspace.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "capture/installed.h"
#include "policy/path_guard.h"
#include "runtime/runtime.h"
#include "source/git/work_tree.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

ProjectSettings SettingsOf(const Config& config) {
  return {.ops = config.ops,
          .history = config.history,
          .cpp = {.include_folders = config.include_folders,
                  .defines = config.defines,
                  .excludes = config.excludes,
                  .excluded_ops = config.excluded_ops,
                  .release = config.release}};
}

std::optional<ConfigFile> ReadConfigOnDisk(const std::string& path, bool must_exist) {
  if (!must_exist) {
    if (!std::filesystem::exists(std::filesystem::symlink_status(path))) return std::nullopt;
    const std::string_view hazard = HazardOfPath(path);
    if (!hazard.empty()) throw Error("{} is {}, not a config", path, hazard);
  }
  return ConfigFile{path, DisplayPath(path), ReadFile(path, kMaxConfigBytes)};
}

WorkspaceOptions WithOpsSplit(WorkspaceOptions options) {
  // An unset shell variable must not quietly turn `--ops "$OPS"` into another check.
  if (std::ranges::count(options.ops, "") > 0) throw Error("--ops: the value is empty");
  options.ops = SplitEachSource(options.ops);
  return options;
}

ProjectSpec SpecOf(const WorkspaceOptions& options) {
  const bool is_named = !options.config_path.empty();
  const std::string path =
      is_named ? options.config_path : JoinPath(options.folder, kConfigFileName);
  return {.folder = options.folder,
          .flags = {options.ops, options.history, options.cpp},
          .config_path = path,
          .is_config_named = is_named,
          .config = ReadConfigOnDisk(path, is_named && !options.may_lack_config),
          .parse_config = [](const ConfigFile& file) { return SettingsOf(ParseConfigFile(file)); }};
}

std::vector<std::string> CppFlagsOf(const CppOptions& cpp) {
  std::vector<std::string> flags;
  for (const std::string& folder : cpp.include_folders) flags.push_back("-I " + ShellQuote(folder));
  for (const std::string& define : cpp.defines) flags.push_back("-D " + ShellQuote(define));
  for (const std::string& glob : cpp.excludes) flags.push_back("--exclude " + ShellQuote(glob));
  for (const std::string& op : cpp.excluded_ops) flags.push_back("--exclude-op " + ShellQuote(op));
  if (!cpp.release.empty()) flags.push_back("--tf " + ShellQuote(cpp.release));
  return flags;
}

}  // namespace

Config ParseConfigFile(const ConfigFile& file) {
  return ParseConfig(file.bytes, file.label, std::filesystem::path(file.path).parent_path());
}

Workspace::Workspace(WorkspaceOptions options)
    : options_(WithOpsSplit(std::move(options))),
      spec_(SpecOf(options_)),
      config_(spec_.config ? ParseConfigFile(*spec_.config) : Config()),
      sources_({.cpp = Combine(options_.cpp, SettingsOf(config_).cpp),
                .libraries = options_.libraries,
                .on_finding = [this](Finding found) { HandleReadingFinding(std::move(found)); }}),
      outputs_({options_.history, config_.history}) {
  if (options_.libraries.named.empty() && !options_.libraries.loads.empty())
    throw Error("--load adds ops to a TensorFlow library, but the command line names none");
}

const ProjectSpec& Workspace::Project() const {
  const std::string& folder = options_.folder;
  const FileTree::Kind kind = Disk().KindOf(folder);
  if (kind == FileTree::Kind::kFolder) return spec_;
  if (kind == FileTree::Kind::kMissing) throw Error("there is no folder {}", folder);
  throw Error("{} is not a folder; to name a file, use --ops {}", folder, ShellQuote(folder));
}

SourceList Workspace::FindOps() const {
  const SourceList& named = options_.ops.empty() ? config_.ops : options_.ops;
  return named.empty() ? UsualOps(*FilesAround(Project().folder), spec_.folder) : named;
}

SourceList Workspace::Ops() const {
  if (SourceList ops = FindOps(); !ops.empty()) return ops;
  throw Error("{}", DescribeMissingOps(spec_));
}

std::optional<std::string> Workspace::FindHistoryOf(const SourceList& ops) const {
  const std::string& named = options_.history.empty() ? config_.history : options_.history;
  return named.empty() ? FindSharedHistory(*FilesAround(Project().folder), spec_.folder, ops)
                       : named;
}

void Workspace::HandleReadingFinding(Finding finding) {
  if (reading_) {
    reading_->Add(std::move(finding));
    return;
  }
  options_.on_message(fmt::format("{}: {}: {}{} [{}]", ToString(finding.location),
                                  SeverityName(std::min(finding.severity, Severity::kWarning)),
                                  finding.op.empty() ? "" : finding.op + ": ", finding.message,
                                  finding.rule->id));
}

void Workspace::Warn(const std::string& message) const {
  options_.on_message("opcompat: warning: " + message);
}

void Workspace::WarnOfUnusedFlags() const {
  const CppReader& reader = sources_.cpp_reader();
  if (!reader.has_read()) {
    for (const std::string& flag : CppFlagsOf(options_.cpp))
      Warn(flag + " has no effect, since no C++ was read");
    return;
  }
  if (!options_.cpp.release.empty() && !reader.dtypes().has_used_named_release())
    Warn("--tf has no effect, since the tree's own headers define the type classes");
  for (const std::string& folder : options_.cpp.include_folders) {
    if (Disk().KindOf(folder) != FileTree::Kind::kFolder)
      Warn(fmt::format("-I {} names no folder on disk", ShellQuote(folder)));
  }
  for (const std::string& glob : options_.cpp.excludes) {
    if (!reader.matched_excludes().contains(glob))
      Warn(fmt::format("--exclude {} has no effect, since it matches no file", ShellQuote(glob)));
  }
}

void Workspace::CaptureIfInstalled(const std::vector<std::string>& targets) {
  const auto is_installed = [](const std::string& target) {
    return target.substr(0, target.find('+')) == kInstalled;
  };
  if (std::ranges::none_of(targets, is_installed)) return;
  if (!options_.libraries.loads.empty() &&
      std::ranges::none_of(options_.libraries.named, IsLibraryPath))
    throw Error(
        "--load needs a TensorFlow library; add the custom ops' source, as in installed+src");
  const InstalledTensorFlow installed = FindInstalledTensorFlow();
  sources_.NameRelease(std::string(kInstalled),
                       CachedCaptureOf(installed, [&](const std::string& text) { Warn(text); }),
                       installed.folder);
}

std::string Workspace::UpdateCommandLine() const {
  std::string line = "opcompat update";
  if (options_.folder != ".") line += " " + ShellQuote(options_.folder);
  for (const std::string& source : options_.ops) line += " --ops " + ShellQuote(source);
  if (!options_.history.empty()) line += " --history " + ShellQuote(options_.history);
  if (spec_.is_config_named) line += " --config " + ShellQuote(spec_.config_path);
  for (const std::string& flag : CppFlagsOf(options_.cpp)) line += " " + flag;
  return line;
}

std::string Workspace::FallbackFile() const {
  if (!config_.label.empty()) return config_.label;
  return FindOpsFile(Disk(), ParentOf(config_path())).value_or(config_path());
}

}  // namespace opcompat
