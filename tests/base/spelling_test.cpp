#include "support/support.h"
#include "understudy/text.h"

namespace understudy {

namespace {

std::string shout(const std::string& key, const std::string& value) {
  return "<" + key + ":" + value + ">";
}

TEST(Spelling, NamesSettingsAndOptions) {
  EXPECT_EQ(spell("use `loop=find`, `add_root` or `root.from_feet=true`", shout),
            "use <loop:find>, <add_root:> or <root.from_feet:true>");
  EXPECT_EQ(spell("use `add_root`", {}), "use `add_root`");
}

TEST(Spelling, LeavesTheBackquotesOfUsersNames) {
  EXPECT_EQ(spell("a`clip`.bvh", shout), "a`clip`.bvh");
  EXPECT_EQ(spell("'`id`' and 'o`clock' need `force`; `", shout),
            "'`id`' and 'o`clock' need <force:>; `");
}

}  // namespace

}  // namespace understudy
