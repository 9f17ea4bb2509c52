#include "formats/io/encodings.h"

#include "base/text.h"
#include "support/support.h"

namespace understudy {
namespace {

using Spellings = std::vector<std::pair<std::string, std::string>>;

// The bytes are from Python's codecs cp932 and cp1252.
Spellings japanese_names() {
  return {
      {"センター", "\x83Z\x83\x93\x83^\x81["},
      {"左腕", "\x8D\xB6\x98r"},
      {"頭", "\x93\xAA"},
      {"首", "\x8E\xF1"},
      {"腕", "\x98r"},
      {"右足ＩＫ", "\x89\x45\x91\xAB\x82h\x82j"},
      {"足IK", "\x91\xABIK"},
      {"腕L", "\x98rL"},
      {"ｾﾝﾀｰ", "\xBE\xDD\xC0\xB0"},
      {"Bone_上半身2", "Bone_\x8F\xE3\x94\xBC\x90g2"},
      {"ソ表本", "\x83\x5C\x95\x5C\x96{"},
      {"①指", "\x87@\x8Ew"},
  };
}

Spellings western_names() {
  return {
      {"épaule", "\xE9paule"},
      {"Fuß", "Fu\xDF"},
      {"Hüfte", "H\xFC\x66te"},
      {"cœur", "c\x9Cur"},
      {"Œil", "\x8Cil"},
      {"Bob’s", "Bob\x92s"},
      {"l’épaule", "l\x92\xE9paule"},
      {"ÉPAULE", "\xC9PAULE"},
      {"muñeca", "mu\xF1\x65\x63\x61"},
      {"coração", "cora\xE7\xE3o"},
      {"Größe", "Gr\xF6\xDF\x65"},
      {"pé", "p\xE9"},
      {"José’s", "Jos\xE9\x92s"},
      {"café…", "caf\xE9\x85"},
      {"a\u0081", "a\x81"},
  };
}

TEST(Encodings, ShiftJisGoesBothWays) {
  for (const auto& [name, bytes] : japanese_names()) {
    EXPECT_EQ(decode(bytes, kShiftJis), name);
    EXPECT_EQ(encode(name, kShiftJis), bytes);
  }
  EXPECT_EQ(encode("", kShiftJis), "");
  EXPECT_EQ(decode("a\\b~", kShiftJis), "a\\b~");
  EXPECT_FALSE(encode("🦊", kShiftJis));
}

TEST(Encodings, DamagedShiftJisKeepsTheRest) {
  EXPECT_EQ(decode("\x8D\xB6\x98", kShiftJis), "左");
  EXPECT_EQ(decode("\x8D\xB6\x98 \x98r", kShiftJis), "左\uFFFD 腕");
}

TEST(Encodings, AnUnstatedEncodingIsGuessed) {
  for (const auto& [name, bytes] : japanese_names()) EXPECT_EQ(to_utf8(bytes), name);
  for (const auto& [name, bytes] : western_names()) EXPECT_EQ(to_utf8(bytes), name);
}

TEST(Encodings, LinesOfUtf8SurviveBesideOthers) {
  EXPECT_EQ(to_utf8("épaule\r\nC:/Andr\xE9\n左腕"), "épaule\r\nC:/André\n左腕");
  // The last line alone would pass for Latin-1.
  EXPECT_EQ(to_utf8("épaule\r\x8D\xB6\r\xE9r"), "épaule\r左\r駻");
}

TEST(Encodings, Base64IsThatOfRfc4648OnOneLine) {
  for (const auto& [bytes, text] : Spellings{{"", ""},
                                             {"f", "Zg=="},
                                             {"fo", "Zm8="},
                                             {"foobar", "Zm9vYmFy"},
                                             {std::string(300, '\xFF'), std::string(400, '/')}}) {
    EXPECT_EQ(to_base64(bytes), text);
    EXPECT_EQ(from_base64(text), bytes);
  }
  EXPECT_EQ(from_base64("Zm9v\r\n YmE"), "fooba");
}

TEST(Encodings, DamagedUtf16KeepsTheRest) {
  EXPECT_EQ(decode(std::string_view("\x3E\xD8H\0!", 5), kUtf16), "\uFFFDH");
}

}  // namespace
}  // namespace understudy
