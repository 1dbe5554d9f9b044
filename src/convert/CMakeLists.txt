opcompat_library(convert opcompat::model)
