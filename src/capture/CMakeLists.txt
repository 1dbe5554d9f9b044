opcompat_library(capture opcompat::source nlohmann_json::nlohmann_json)
