opcompat_library(kernels opcompat::registry Boost::headers Eigen3::Eigen nlohmann_json::nlohmann_json)
# -O2 takes half as long again to compile this library, and `verify` runs no faster.
target_compile_options(opcompat_kernels PRIVATE $<$<CONFIG:Release>:-O1>)

# Each family is compiled by itself. As one file, the ops would take gigabytes of memory.
get_target_property(sources opcompat_kernels SOURCES)
set(op_files "")
foreach(source IN LISTS sources)
  set(family shared)
  if(source MATCHES "/kernels/ops/([^/]+)/")
    set(family ${CMAKE_MATCH_1})
  endif()
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${family})

  # ops/nn/batch_norm_ops.cc defines BatchNormOps().
  if(source MATCHES "/([a-z0-9_]+_ops)\\.cc$")
    string(REPLACE "_" ";" words ${CMAKE_MATCH_1})
    set(function "")
    foreach(word IN LISTS words)
      string(REGEX MATCH "^(.)(.*)" unused ${word})
      string(TOUPPER ${CMAKE_MATCH_1} initial)
      string(APPEND function ${initial}${CMAKE_MATCH_2})
    endforeach()
    string(APPEND op_files "OPCOMPAT_OP_FILE(\"${family}\", ${function})\n")
  endif()
endforeach()
set_target_properties(opcompat_kernels PROPERTIES UNITY_BUILD_MODE GROUP)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/embedded/kernels/op_files.inc" CONTENT "@op_files@" @ONLY)
target_include_directories(opcompat_kernels PRIVATE "${PROJECT_BINARY_DIR}/embedded")
