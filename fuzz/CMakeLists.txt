# Only the readers guide the fuzzer, so the tests of the same build stay quick.
foreach(library IN ITEMS pbtxt release history extract gate graph coverage lite)
  target_compile_options(opcompat_${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
set_property(SOURCE "${PROJECT_SOURCE_DIR}/src/kernels/case_file.cc" TARGET_DIRECTORY opcompat_kernels
  APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

add_executable(fuzzer EXCLUDE_FROM_ALL)
opcompat_sources(fuzzer "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(fuzzer PRIVATE -fsanitize=fuzzer)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzzer PRIVATE opcompat::gate opcompat::lite)
