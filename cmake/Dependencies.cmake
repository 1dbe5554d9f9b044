# Recent protobuf needs its own package file, which brings in Abseil; Debian 12 ships none.
find_package(Protobuf CONFIG QUIET)
if(Protobuf_FOUND)
  # Abseil comes only as shared libraries.
  set(OPCOMPAT_STATIC OFF)
else()
  set(Protobuf_USE_STATIC_LIBS ${OPCOMPAT_STATIC})
  find_package(Protobuf 3.21 MODULE REQUIRED)
endif()
# The name of FlatBuffers' package file changed its case in version 23.
find_package(FlatBuffers NAMES FlatBuffers flatbuffers REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)

# These two are used as headers. conda-forge ships Boost's with no package file, and Debian's
# package file for toml++ links a shared library.
function(opcompat_header_library target header)
  string(MAKE_C_IDENTIFIER "OPCOMPAT_${target}_HEADERS" folder)
  find_path(${folder} "${header}" REQUIRED)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE "${${folder}}")
endfunction()
opcompat_header_library(Boost::headers boost/math/special_functions.hpp)
opcompat_header_library(tomlplusplus::tomlplusplus toml++/toml.h)
