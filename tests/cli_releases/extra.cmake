target_link_libraries(${suite} PRIVATE opcompat_release)
