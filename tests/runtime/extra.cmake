# Libraries for the worker to load. Like the worker, they have no sanitizer.
foreach(name IN ITEMS custom_ops fake_tensorflow host_device)
  add_library(${name} MODULE "${CMAKE_CURRENT_LIST_DIR}/fixtures/${name}.cc")
  set_target_properties(${name} PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  target_compile_options(${name} PRIVATE -Wall -Wextra -Werror -O0 -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  add_dependencies(${suite} ${name})
endforeach()
add_dependencies(${suite} opcompat)
