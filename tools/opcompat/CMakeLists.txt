add_executable(opcompat)
opcompat_sources(opcompat "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(opcompat PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(opcompat PRIVATE opcompat::commands CLI11::CLI11)
set_source_files_properties(command_line.cc PROPERTIES
  COMPILE_DEFINITIONS "OPCOMPAT_VERSION=\"${PROJECT_VERSION}\"")
add_dependencies(opcompat opcompat-worker)
if(OPCOMPAT_STATIC)
  # Such a program runs on any Linux, and starts sooner.
  target_link_options(opcompat PRIVATE -static-pie)
endif()
