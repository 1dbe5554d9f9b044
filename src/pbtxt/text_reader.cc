#include "pbtxt/text_reader.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <string>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "pbtxt/archives.h"
#include "pbtxt/foreign_names.h"
#include "pbtxt/syntax_errors.h"

namespace opcompat {
namespace {

bool ParseReporting(std::string_view text, google::protobuf::Message& message, int max_nesting,
                    FirstSyntaxError& error) {
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.SetRecursionLimit(max_nesting);
  google::protobuf::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  return parser.Parse(&stream, &message);
}

// The text between the last pair of quotes.
std::string_view LastQuoted(std::string_view message) {
  message = message.substr(0, message.rfind('"'));
  return message.substr(message.rfind('"') + 1);
}

// Protobuf reports some errors at the token after the one that it names, often a line too late.
Error SyntaxError(std::string_view path, std::string_view text, std::size_t offset,
                  std::string message) {
  const bool lacks_field = message.find("has no field named") != std::string::npos;
  const bool lacks_value = message.starts_with("Unknown enumeration value");
  if (lacks_field || lacks_value || message.starts_with("Non-repeated field")) {
    const std::string_view culprit =
        LastQuoted(std::string_view(message).substr(0, message.find(" for field")));
    offset = std::min(offset, text.rfind(culprit, offset));
  }
  if (lacks_field) {
    message = fmt::format("'{}' cannot stand here; check the braces above it and what follows it",
                          LastQuoted(message));
  } else if (message.starts_with("Message is too deep")) {
    message = fmt::format("nested deeper than the limit of {} levels", kMaxNesting);
  } else if (offset >= text.size()) {
    offset = text.find_last_not_of(" \t\r\n") + 1;
    message = "the file ends too early; is it cut off, or is a closing brace missing?";
  }
  return ErrorAt(path, text, offset, message);
}

}  // namespace

void RefuseConflictMarkers(std::string_view text, std::string_view path) {
  for (const std::string_view line : Split(text, '\n')) {
    for (const std::string_view marker : {"<<<<<<<", "=======", ">>>>>>>", "|||||||"}) {
      if (!line.starts_with(marker)) continue;
      throw ErrorAt(path, text, line.data() - text.data(),
                    "merge-conflict marker; resolve the conflict first");
    }
  }
}

std::string_view TextFormatBody(std::string_view bytes, std::string_view path) {
  RefuseArchive(bytes, path);
  std::string_view text = AsText(bytes, path);
  if (text.starts_with("goo.gle/") || text.starts_with("go/")) {
    text.remove_prefix(std::min(text.find_first_of(" \t\r\n"), text.size()));
  }
  // Only a line feed ends a comment, so in a file with bare CR line endings the first comment would
  // silently hide the rest of the file.
  if (text.find('\n') == std::string_view::npos && text.find('\r', text.find('#')) < text.size()) {
    throw Error("{}:1: lines end in a bare carriage return; save the file with LF or CRLF", path);
  }
  return text;
}

bool TryParseText(std::string_view body, google::protobuf::Message& message, int max_nesting) {
  FirstSyntaxError ignored;
  return ParseReporting(body, message, max_nesting, ignored);
}

void ParseText(std::string_view body, std::string_view path, google::protobuf::Message& message) {
  if (TryParseText(body, message)) return;
  RefuseConflictMarkers(body, path);
  const TextWithoutForeignNames known(body, path, *message.GetDescriptor());
  FirstSyntaxError error;
  if (ParseReporting(known.text(), message, kMaxNesting, error)) return;
  const std::size_t offset =
      OffsetCursor(known.text()).AdvanceTo(error.position.value_or(TokenPosition()));
  throw SyntaxError(path, body, known.OriginalOffset(offset), error.message);
}

}  // namespace opcompat
