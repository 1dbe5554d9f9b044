opcompat_library(release opcompat::registry)
