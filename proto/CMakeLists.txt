file(GLOB schemas CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.proto")
set(generated "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")

add_library(opcompat_proto STATIC)
add_library(opcompat::proto ALIAS opcompat_proto)
foreach(schema IN LISTS schemas)
  cmake_path(GET schema STEM stem)
  set(outputs "${generated}/proto/${stem}.pb.cc" "${generated}/proto/${stem}.pb.h")
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I "${PROJECT_SOURCE_DIR}" --cpp_out "${generated}" "${schema}"
    DEPENDS ${schemas}
    VERBATIM)
  target_sources(opcompat_proto PRIVATE ${outputs})
endforeach()
# Generated files define the same static names, so they cannot compile together.
set_target_properties(opcompat_proto PROPERTIES UNITY_BUILD OFF)
target_include_directories(opcompat_proto SYSTEM PUBLIC "${generated}")
target_link_libraries(opcompat_proto PUBLIC protobuf::libprotobuf)

# FlatBuffers needs no library for what opcompat does, so this target is only a header.
set(tflite_header "${generated}/proto/tflite_generated.h")
add_custom_command(
  OUTPUT "${tflite_header}"
  COMMAND flatbuffers::flatc --cpp -o "${generated}/proto" "${CMAKE_CURRENT_SOURCE_DIR}/tflite.fbs"
  DEPENDS tflite.fbs
  VERBATIM)
add_library(opcompat_tflite_schema INTERFACE "${tflite_header}")
add_library(opcompat::tflite_schema ALIAS opcompat_tflite_schema)
target_include_directories(opcompat_tflite_schema SYSTEM INTERFACE "${generated}"
  "$<TARGET_PROPERTY:flatbuffers::flatbuffers,INTERFACE_INCLUDE_DIRECTORIES>")
