opcompat_library(report opcompat::policy opcompat::history nlohmann_json::nlohmann_json)
opcompat_embed_web_files(opcompat_report)
set_source_files_properties(ci/sarif_format.cc PROPERTIES
  COMPILE_DEFINITIONS "OPCOMPAT_VERSION=\"${PROJECT_VERSION}\"")
