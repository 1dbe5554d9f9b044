#include "runtime/call_encoding.h"

#include <random>

#include "support/catch.h"

namespace opcompat {
namespace {

std::string BodyOf(wire::Writer& reply) {
  return std::string(reply.Frame().substr(wire::kHeaderBytes));
}

std::string ReplyWith(std::int64_t dtype, const Shape& shape, std::string_view bytes) {
  return BodyOf(wire::Writer(wire::kOk).Count(1).Number(dtype).Numbers(shape).Bytes(bytes));
}

TEST_CASE("a reply whose parts disagree is garbage") {
  const std::string good = ReplyWith(pb::DT_INT8, {2}, "ab");
  CHECK(DecodeResult(good).outputs.at(0) == Tensor::Of<char>(pb::DT_INT8, {2}, {'a', 'b'}));
  for (const std::string& body : {
           good + "x",
           good.substr(0, good.size() - 1),
           std::string(),
           ReplyWith(pb::DT_INT8, {3}, "ab"),
           ReplyWith(pb::DT_INT8, {-2}, "ab"),
           ReplyWith(pb::DT_INT8, {1L << 40, 1L << 40}, "ab"),
           ReplyWith(pb::DT_RESOURCE, {0}, ""),
           ReplyWith(1L << 40, {2}, "ab"),
           BodyOf(wire::Writer(wire::kOk).Number(1L << 60)),
           BodyOf(wire::Writer(99).Bytes("no such status")),
       }) {
    CHECK_THROWS_AS(DecodeResult(body), wire::Malformed);
  }
}

TEST_CASE("a header that promises too much is refused before the body comes") {
  wire::Writer header(wire::kMagic);
  CHECK_THROWS_AS(wire::BodySize(BodyOf(header.Count(wire::kMaxBodyBytes + 1))), wire::Malformed);
}

TEST_CASE("the spare bits of a narrow integer are cleared") {
  CHECK(DecodeResult(ReplyWith(pb::DT_INT4, {1}, "\xfe")).outputs.at(0).bytes.at(0) == 0x0e);
}

TEST_CASE("a damaged reply is garbage or gives well-formed tensors") {
  wire::Writer reply(wire::kOk);
  reply.Count(2).Number(pb::DT_STRING).Numbers({2}).Count(2).Bytes("a").Bytes("bc");
  const std::string good = BodyOf(reply.Number(pb::DT_HALF).Numbers({1, 2}).Bytes("abcd"));
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string body = good;
    body[random() % body.size()] = static_cast<char>(random());
    try {
      for (const Tensor& tensor : DecodeResult(body).outputs) tensor.CheckWellFormed();
    } catch (const wire::Malformed&) {
      ++refused;
    }
  }
  CHECK(refused > 4000);
}

}  // namespace
}  // namespace opcompat
