add_dependencies(${suite} opcompat)
target_link_libraries(${suite} PRIVATE opcompat_capture)
