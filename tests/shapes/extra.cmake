target_link_libraries(${suite} PRIVATE opcompat_graph opcompat_runtime)
add_dependencies(${suite} opcompat opcompat-worker)
