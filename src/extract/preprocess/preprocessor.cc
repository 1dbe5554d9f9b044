#include "extract/preprocess/preprocessor.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>

#include "base/error.h"
#include "base/subprocess.h"
#include "base/text.h"
#include "extract/preprocess/condition.h"
#include "extract/preprocess/safe_copy.h"

namespace opcompat {
namespace {

// This marker ends the preprocessor's input. Finding it in the output shows that the output is
// complete.
constexpr std::string_view kEndMark = "__opcompat_end";

// The errors that GCC and Clang report for an #if that expands to a use of an undefined macro. They
// are ignored, because the compiler treats the condition as false and continues, and the probe for
// that #if (see kProbeMark) reports the undefined name.
constexpr std::array<std::string_view, 4> kConditionErrors{
    "missing binary operator", "division by zero", "function-like macro '",
    "not a valid binary operator"};

// Makes `#ifdef REGISTER_OP` true, and leaves its calls as they are.
constexpr std::string_view kBuilderGuards = R"(
#define REGISTER_OP REGISTER_OP
#define REGISTER_KERNEL_BUILDER REGISTER_KERNEL_BUILDER
)";

int LeadingNumber(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// Returns the file number from a path that ends in a CopyName. Any other path maps to file 0, the
// prelude that is included before each source file.
int CopyNumber(std::string_view path, const SourceSet& sources) {
  const int number = LeadingNumber(path.substr(path.rfind('/') + 1));
  return number > 0 && number < static_cast<int>(sources.all().size()) ? number : 0;
}

std::vector<std::string> CompilerCommand() {
  const std::string setting = EnvironmentVariable("CXX");
  std::vector<std::string> words;
  for (const std::string_view word : Split(setting, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  if (words.empty()) words.emplace_back("c++");
  // Make a relative path absolute, because the compiler runs in a different working folder.
  if (words[0].find('/') != std::string::npos) words[0] = std::filesystem::absolute(words[0]);
  return words;
}

// Sets each token's source file and line from the preprocessor's line markers, and drops the
// markers.
std::vector<Token> PlaceTokens(Tokens output, const SourceSet& sources) {
  std::vector<Token> placed;
  placed.reserve(output.size());
  int file = 0, shift = 0;
  for (const Tokens line : LinesOf(output)) {
    if (line[0].text == kEndMark && file == 0) continue;
    if (line[0].text != "#") {
      for (Token token : line) {
        token.file = file;
        token.line += shift;
        if (token.text == kMissingIncludeMark) token.kind = Token::Kind::kMissingInclude;
        if (token.text == kBrokenMark) token.kind = Token::Kind::kBroken;
        placed.push_back(token);
      }
    } else if (line.size() >= 3 && line[2].IsString()) {
      file = CopyNumber(StringValue(line[2]), sources);
      shift = LeadingNumber(line[1].text) - line[0].line - 1;
    }
  }
  PairBrackets(placed);
  return placed;
}

// Splits the tokens into code, for `expansion.tokens`, and probes, for `expansion.open_conditions`.
void TakeProbes(Tokens placed, Expansion& expansion) {
  expansion.tokens.reserve(placed.size());
  for (std::size_t i = 0; i < placed.size(); ++i) {
    const auto probe = placed[i].text == kProbeMark ? Enclosed(placed, i + 1) : std::nullopt;
    if (!probe || probe->size() < 4) {
      expansion.tokens.push_back(placed[i]);
      expansion.tokens.back().reach = 0;
      continue;
    }
    OpenCondition condition{LeadingNumber((*probe)[0].text), LeadingNumber((*probe)[2].text),
                            DecidingMacros(probe->subspan(4)),
                            DefinesThatInvert(probe->subspan(4))};
    if (!condition.macros.empty()) expansion.open_conditions.push_back(std::move(condition));
    i = After(placed, i + 1) - 1;
  }
  PairBrackets(expansion.tokens);
}

// Adds the first error of the compiler's log, other than kConditionErrors, to `errors`. Error lines
// look like "3.h:12:5: error: ...". Returns false if the log has no error lines at all.
bool TakeErrors(std::string_view log, const SourceSet& sources, std::vector<Unreadable>& errors) {
  constexpr std::string_view kLabel = " error: ";
  bool has_any = false;
  for (const std::string_view line : Split(log, '\n')) {
    const std::size_t label = line.find(kLabel), name_end = line.find(".h:");
    if (label == std::string_view::npos || name_end > label || line.starts_with(' ')) continue;
    has_any = true;
    const std::string_view message = line.substr(label + kLabel.size());
    const auto is_in_message = [&](std::string_view part) {
      return message.find(part) != std::string_view::npos;
    };
    if (std::ranges::any_of(kConditionErrors, is_in_message)) continue;
    const SourceFile& file = *sources.all()[CopyNumber(line.substr(0, name_end), sources)];
    errors.push_back(
        {.location = {file.label, file.number == 0 ? 0 : LeadingNumber(line.substr(name_end + 3))},
         .reason = "the preprocessor says: " + Abbreviate(message, 200)});
    break;
  }
  return has_any;
}

}  // namespace

Expansion Preprocessor::Expand(const SourceFile& unit,
                               const std::vector<OpenCondition>& inverted) const {
  for (const SourceFile* file : sources_.FilesIncludedBy(unit))
    std::call_once(copied_[file->number], [&] { folder_.Write(CopyName(*file), SafeCopy(*file)); });
  const std::vector<std::string> compiler = CompilerCommand();
  Invocation invocation{compiler, {"LC_ALL=C"}, folder_.path(), kMaxPreprocessorMemory};
  std::vector<std::string>& arguments = invocation.arguments;
  arguments.insert(arguments.end(), {"-E", "-x", "c++", "-std=gnu++17", "-nostdinc", "-w", "-"});
  std::string input(kBuilderGuards);
  for (const OpenCondition& condition : inverted)
    input += fmt::format("#define {}\n", InversionMacro(condition.file, condition.line));
  input += fmt::format("#include \"{}\"\n#include \"{}\"\n{}\n", CopyName(*sources_.all()[0]),
                       CopyName(unit), kEndMark);
  ProcessResult result;
  try {
    result = RunProcess(invocation, input, kMaxPreprocessorTime, kMaxPreprocessedBytes);
  } catch (const MissingProgram&) {
    throw Error("cannot run {}, which reading C++ needs; install GCC or Clang, or set CXX",
                compiler[0]);
  } catch (const Error& error) {
    throw Error("{}: cannot preprocess it: {}", unit.label, error.what());
  }

  Expansion expansion{.output = LexedText(result.output)};
  const bool has_errors = TakeErrors(result.errors, sources_, expansion.errors);
  const bool ran_to_end = result.output.find(kEndMark) != std::string::npos;
  if (expansion.errors.empty() && (!ran_to_end || (result.status != 0 && !has_errors))) {
    throw Error("{}: cannot preprocess it: {} stopped early (it may use {} MiB of memory): {}",
                unit.label, compiler[0], kMaxPreprocessorMemory / kMebibyte,
                Printable(Abbreviate(Trim(result.errors), 300)));
  }
  TakeProbes(PlaceTokens(expansion.output.tokens, sources_), expansion);
  return expansion;
}

}  // namespace opcompat
