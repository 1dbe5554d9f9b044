# Recent protobuf needs its own package file, which brings in Abseil; Debian 12 ships none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf 3.21 MODULE REQUIRED)
endif()
# The name of FlatBuffers' package file changed its case in version 23.
find_package(FlatBuffers NAMES FlatBuffers flatbuffers REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
# Only Boost's headers are used, and conda-forge ships those without a package file.
find_path(OPCOMPAT_BOOST_HEADERS boost/math/special_functions.hpp REQUIRED)
add_library(Boost::headers INTERFACE IMPORTED)
target_include_directories(Boost::headers INTERFACE "${OPCOMPAT_BOOST_HEADERS}")
