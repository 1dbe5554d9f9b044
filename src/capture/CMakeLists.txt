opcompat_library(capture opcompat::source opcompat::tflite_schema nlohmann_json::nlohmann_json)
