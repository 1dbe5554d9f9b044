find_package(Catch2 REQUIRED)
list(APPEND CMAKE_MODULE_PATH "${Catch2_DIR}")
include(Catch)

add_library(test_support STATIC)
opcompat_sources(test_support "${CMAKE_CURRENT_SOURCE_DIR}/support")
set_source_files_properties(support/main.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC opcompat::registry Catch2::Catch2
                                          nlohmann_json::nlohmann_json)
# Tests run as slowly as the code under them, so optimising them would only lengthen the build.
target_compile_options(test_support PUBLIC -O0)
set_source_files_properties(support/files.cc PROPERTIES
  COMPILE_DEFINITIONS "OPCOMPAT_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")

# Each folder is one program, <folder>_tests. One that mirrors a library links it; any other runs
# the binary. A folder's extra.cmake can add to its target, ${suite}.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*/*_test.cc")
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  set(suite ${folder}_tests)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cc")
  add_executable(${suite} ${sources})
  target_link_libraries(${suite} PRIVATE test_support)
  if(TARGET opcompat_${folder})
    target_link_libraries(${suite} PRIVATE opcompat_${folder})
  else()
    add_dependencies(${suite} opcompat)
  endif()
  include("${CMAKE_CURRENT_SOURCE_DIR}/${folder}/extra.cmake" OPTIONAL)
  catch_discover_tests(${suite} TEST_PREFIX "${folder}: "
                       PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 900)
endforeach()
