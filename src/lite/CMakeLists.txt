opcompat_library(lite opcompat::model opcompat::tflite_schema)
