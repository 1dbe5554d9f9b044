#include "extract/reading_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace opcompat {
namespace {

// Returns nullopt if a file has no content id. `reach` starts with the prelude.
std::optional<std::string> KeyOfFiles(const SourceFiles& reach) {
  std::string key(reach[0]->lexed.text);
  for (const SourceFile* file : std::span(reach).subspan(1)) {
    if (file->content_id.empty()) return std::nullopt;
    key.append(file->path.native()).append(1, '\0').append(file->content_id);
    key += file->gives_only_macros ? 'm' : 'c';
    for (const auto& [name, header] : file->headers)
      key.append(header == nullptr ? "" : header->path.native()) += '\0';
  }
  return key;
}

std::string IdOfImplementation(const SourceSet& sources, const SourceFile& header) {
  const SourceFile* file = sources.ImplementationOf(header);
  return file == nullptr ? "" : file->path.native() + '\0' + file->content_id;
}

using Relabel = std::function<void(Location&)>;

void ForEachLocation(HeaderClasses& read, const Relabel& visit) {
  for (Finding& finding : read.findings) visit(finding.location);
}

void ForEachLocation(UnitOps& read, const Relabel& visit) {
  for (OpEntry& op : read.ops) visit(op.location);
  for (HiddenOp& op : read.hidden) {
    visit(op.location);
    if (op.entry) visit(op.entry->location);
  }
  for (Unreadable& part : read.notes.unreadable) visit(part.location);
  for (Finding& finding : read.notes.findings) visit(finding.location);
  for (DirectRegistration& direct : read.notes.direct) visit(direct.location);
}

FilesConsulted& ConsultedBy(HeaderClasses& read) { return read.consulted; }
FilesConsulted& ConsultedBy(UnitOps& read) { return read.notes.consulted; }

}  // namespace

template <typename Result>
Result ReadingCache::Reuse(std::map<std::string, Stored<Result>>& store, const SourceSet& sources,
                           const SourceFile& unit, const std::string& settings,
                           const std::function<Result()>& read) {
  const SourceFiles reach = sources.FilesIncludedBy(unit);
  const std::optional<std::string> files = KeyOfFiles(reach);
  if (!files) return read();
  const std::string key = settings + *files;
  // Only one thread at a time reads a given unit, so the lock need not outlast the look-up.
  Stored<Result>& stored = [&]() -> Stored<Result>& {
    const std::scoped_lock lock(mutex_);
    return store[unit.path];
  }();

  const auto is_unchanged = [&](const auto& entry) {
    return IdOfImplementation(sources, *reach[entry.first]) == entry.second;
  };
  if (stored.key == key && std::ranges::all_of(stored.implementations, is_unchanged)) {
    std::map<std::string_view, std::string_view> labels;
    for (std::size_t i = 0; i < reach.size(); ++i) labels[stored.labels[i]] = reach[i]->label;
    Result result = stored.result;
    ForEachLocation(result, [&](Location& location) { location.path = labels.at(location.path); });
    return result;
  }

  Result result = read();
  const FilesConsulted consulted = std::exchange(ConsultedBy(result), {});
  if (consulted.all_units) return result;
  stored = {.key = key, .result = result};
  for (std::size_t i = 0; i < reach.size(); ++i) {
    stored.labels.push_back(reach[i]->label);
    if (consulted.beside_headers.contains(reach[i]))
      stored.implementations[i] = IdOfImplementation(sources, *reach[i]);
  }
  return result;
}

UnitOps ReadingCache::OpsOf(const UnitScan& scan, const SourceFile& unit, const BuildDtypes& dtypes,
                            const std::function<UnitOps()>& read) {
  std::string settings = dtypes.has_every_name ? "all " : "some ";
  for (const std::string_view macro : scan.header_names().macros()) settings.append(macro) += ' ';
  for (const auto& [name, members] : dtypes.classes) {
    settings += name;
    for (const int dtype : members) settings += fmt::format(" {}", dtype);
  }
  for (const auto& [name, dtype] : dtypes.fork_names)
    settings += fmt::format(" {}={}", name, static_cast<int>(dtype));
  return Reuse(ops_, scan.sources(), unit, settings, read);
}

HeaderClasses ReadingCache::ClassesOf(const SourceSet& sources, const SourceFile& header,
                                      const std::function<HeaderClasses()>& read) {
  return Reuse(classes_, sources, header, "", read);
}

}  // namespace opcompat
