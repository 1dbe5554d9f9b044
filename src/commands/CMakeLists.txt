opcompat_library(commands opcompat::capture opcompat::report)
