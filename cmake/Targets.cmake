# Adds every folder of `parent` that has a CMakeLists.txt.
function(opcompat_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${parent}/*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()

# Gives `target` every .cc file below `folder`, and the project's warnings.
function(opcompat_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cc")
  target_sources(${target} PRIVATE ${sources})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Werror)
endfunction()

# Makes the current folder the library opcompat::<name>, linked to the remaining arguments.
function(opcompat_library name)
  add_library(opcompat_${name} STATIC)
  add_library(opcompat::${name} ALIAS opcompat_${name})
  opcompat_sources(opcompat_${name} "${CMAKE_CURRENT_SOURCE_DIR}")
  target_include_directories(opcompat_${name} PUBLIC "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(opcompat_${name} PUBLIC ${ARGN})
endfunction()

# Lets `target` include each .css and .js file below the current folder as a string literal:
# src/report/html/page.css becomes "report/html/page.css.inc".
function(opcompat_embed_web_files target)
  set(embedded "${PROJECT_BINARY_DIR}/embedded")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.css *.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(path IN LISTS files)
    file(READ "${path}" text)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${PROJECT_SOURCE_DIR}/src")
    file(CONFIGURE OUTPUT "${embedded}/${path}.inc" CONTENT [[R"file(@text@)file"]] @ONLY)
  endforeach()
  target_include_directories(${target} PRIVATE "${embedded}")
endfunction()
