# Only scripts/rebuild-data needs this, so it is not installed.
add_executable(bundle-releases EXCLUDE_FROM_ALL)
opcompat_sources(bundle-releases "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(bundle-releases PRIVATE opcompat::release)
