target_link_libraries(${suite} PRIVATE opcompat::verify)
add_dependencies(${suite} opcompat opcompat-worker)
