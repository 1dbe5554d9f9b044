cmake_minimum_required(VERSION 3.25)
project(opcompat VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Compatibility checker for TensorFlow op definitions")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

option(OPCOMPAT_TESTS "Build the tests" ON)
option(OPCOMPAT_FUZZ "Build the fuzz targets; needs clang" OFF)
option(OPCOMPAT_STATIC "Link opcompat statically, if protobuf allows it" OFF)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

# The build tree has the layout of an installed one, so the program finds its data the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/data" "${PROJECT_BINARY_DIR}/share/opcompat" SYMBOLIC)

add_subdirectory(proto)
opcompat_add_subdirectories(src)
opcompat_add_subdirectories(tools)

include(cmake/Install.cmake)

if(OPCOMPAT_FUZZ)
  add_subdirectory(fuzz)
endif()
if(OPCOMPAT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
