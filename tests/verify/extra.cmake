add_dependencies(${suite} opcompat-worker)
