#include "registry/dtype.h"

#include "registry/attr_value.h"
#include "registry/dtype_table.h"
#include "support/catch.h"

namespace opcompat {
namespace {

TEST_CASE("every dtype has a row, and is found by its names") {
  for (const pb::DataType dtype : AllDtypes()) {
    CAPTURE(DtypeName(dtype));
    const DtypeRow* row = FindDtypeRow(dtype);
    REQUIRE(row != nullptr);
    CHECK(row->dtype == dtype);
    CHECK(DtypeFromShortName(DtypeShortName(dtype)) == dtype);
    CHECK(ElementSize(dtype) >= ElementSize(RealDtype(dtype)));
  }
  CHECK(DtypeFromShortName("float16_ref") == pb::DT_HALF_REF);
}

TEST_CASE("a dtype without a row has no format, and is not taken for another") {
  for (const int number : {0, -1, 99, int{pb::DT_FLOAT_REF}, 1 << 30}) {
    const auto dtype = static_cast<pb::DataType>(number);
    CHECK(KindOf(dtype) == DtypeKind::kUnknown);
    CHECK(ElementSize(dtype) == 0);
    CHECK_FALSE(FloatLayoutOf(dtype));
    CHECK_FALSE(IntegerFormatOf(dtype));
  }
}

TEST_CASE("in every dtype of a fixed size, a tensor with no values equals one of zero bytes") {
  for (const pb::DataType dtype : AllDtypes()) {
    if (ElementSize(dtype) == 0) continue;
    CAPTURE(DtypeName(dtype));
    pb::AttrValue listed;
    listed.mutable_tensor()->set_dtype(dtype);
    pb::AttrValue packed = listed;
    packed.mutable_tensor()->set_tensor_content(std::string(ElementSize(dtype), '\0'));
    CHECK(AttrValuesEqual(listed, packed));
    packed.mutable_tensor()->set_tensor_content(std::string(ElementSize(dtype), '\1'));
    CHECK_FALSE(AttrValuesEqual(listed, packed));
  }
}

}  // namespace
}  // namespace opcompat
