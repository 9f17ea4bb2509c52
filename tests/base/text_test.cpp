#include "base/text.h"

#include "formats/io/encodings.h"
#include "support/support.h"

namespace understudy {
namespace {
using namespace std::string_literals;

TEST(Text, KeepsUtf8AndConvertsLatin1) {
  EXPECT_EQ(to_utf8("épaule 左腕 🦊"), "épaule 左腕 🦊");
  EXPECT_EQ(to_utf8("\xE9paule"), "épaule");
  EXPECT_EQ(to_utf8("\xC0\x80"), "À€");
}

TEST(Text, DropsByteOrderMarks) {
  EXPECT_EQ(without_byte_order_mark("\xEF\xBB\xBFROOT"), "ROOT");
  EXPECT_EQ(without_byte_order_mark("\xFF\xFEH\0\xE9\0\x3E\xD8\x8A\xDD"s), "Hé🦊");
  EXPECT_EQ(without_byte_order_mark("\xFE\xFF\0H"s), "H");
}

TEST(Text, ShowsControlCharacters) { EXPECT_EQ(printable("a\x1b[2J\u009bé"), "a\\x1b[2J\\x9bé"); }

TEST(Text, ParsesOnlyWholeFiniteNumbers) {
  EXPECT_EQ(parse_number("+1.5e1"), 15.0);
  for (const char* bad : {"", "1.#QNAN", "nan", "1e999", "1 "}) EXPECT_FALSE(parse_number(bad));
}

}  // namespace
}  // namespace understudy
