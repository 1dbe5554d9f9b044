add_executable(real-builder "${CMAKE_CURRENT_LIST_DIR}/real_builder/main.cc")
target_compile_options(real-builder PRIVATE -Wall -Wextra -Werror -fno-sanitize=all)
target_link_libraries(real-builder PRIVATE ${CMAKE_DL_LIBS})
# TensorFlow may need a newer libstdc++ than ours, and cannot work with a sanitizer.
target_link_options(real-builder PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc)
add_dependencies(${suite} real-builder)
target_compile_definitions(${suite} PRIVATE OPCOMPAT_REAL_BUILDER="$<TARGET_FILE:real-builder>")
