add_dependencies(${suite} bundle-releases)
