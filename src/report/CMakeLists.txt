opcompat_library(report opcompat::policy opcompat::history nlohmann_json::nlohmann_json)
