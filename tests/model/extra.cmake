add_dependencies(${suite} opcompat)
