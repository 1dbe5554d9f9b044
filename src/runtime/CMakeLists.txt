opcompat_library(runtime opcompat::kernels)
