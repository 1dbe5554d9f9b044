opcompat_library(commands opcompat::report)
