# TensorFlow brings its own protobuf and may need a newer libstdc++ than ours, so the worker must
# load neither. A sanitizer could not work with the library, or under the limit on memory.
add_executable(opcompat-worker)
opcompat_sources(opcompat-worker "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(opcompat-worker PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_compile_options(opcompat-worker PRIVATE -fno-sanitize=all)
target_link_options(opcompat-worker PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc)
target_link_libraries(opcompat-worker PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
