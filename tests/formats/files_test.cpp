#include "formats/io/files.h"

#include "formats/io/byte_reader.h"
#include "formats/io/file_draft.h"
#include "support/support.h"

namespace understudy {
namespace {
namespace fs = std::filesystem;
using test::fails_with;

TEST(Files, WritingReplacesTheFileAndLeavesNoDraft) {
  const test::ScratchFolder folder;
  write_file(folder / "é/a.txt", "old");
  write_file(folder / "é/a.txt", "new");
  EXPECT_EQ(read_file(folder / "é/a.txt"), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "é"), {}), 1);
}

TEST(Files, ADraftTakesThePlaceOfTheFileOnlyWhenItIsWhole) {
  const test::ScratchFolder folder;
  write_file(folder / "a/b.txt", "old");
  FileDraft(folder / "a/b.txt").append("given up");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "a"), {}), 1);
  FileDraft draft(folder / "a/b.txt");
  draft.append("one ");
  draft.append("two");
  EXPECT_EQ(read_file(folder / "a/b.txt"), "old");
  draft.commit();
  EXPECT_EQ(read_file(folder / "a/b.txt"), "one two");
}

TEST(Files, ErrorsNameThePath) {
  const test::ScratchFolder folder;
  write_file(folder / "file", "");
  EXPECT_TRUE(fails_with(ErrorKind::Io, "absent", [&] { return read_file(folder / "absent"); }));
  EXPECT_TRUE(fails_with(ErrorKind::Io, "file/a", [&] { write_file(folder / "file/a", "x"); }));
}

TEST(Files, SideFilesStayInsideTheOwnersFolder) {
  const test::ScratchFolder folder;
  write_file(folder / "hero/maps/skin.png", "x");
  write_file(folder / "hero2/outside.png", "x");
  fs::create_symlink(folder / "hero2/outside.png", folder / "hero/link.png");
  const fs::path owner = folder / "hero/hero.fbx";
  EXPECT_EQ(find_side_file(owner, "maps\\skin.png"), fs::canonical(folder / "hero/maps/skin.png"));
  EXPECT_FALSE(find_side_file(owner, "../hero2/outside.png"));
  EXPECT_FALSE(find_side_file(owner, path_to_utf8(folder / "hero2/outside.png")));
  EXPECT_FALSE(find_side_file(owner, "link.png"));
  EXPECT_FALSE(find_side_file(owner, "maps"));
  EXPECT_EQ(find_side_file(owner, "../hero2/outside.png", true),
            fs::canonical(folder / "hero2/outside.png"));
}

TEST(Files, SideFilesAreFoundInAnotherCase) {
  const test::ScratchFolder folder;
  write_file(folder / "hero/Maps/skin.PNG", "skin");
  write_file(folder / "Other/outside.png", "x");
  const fs::path owner = folder / "hero/hero.pmx";
  EXPECT_EQ(read_file(find_side_file(owner, "maps\\Skin.png").value_or("")), "skin");
  EXPECT_FALSE(find_side_file(owner, "maps/skin.jpg"));
  EXPECT_FALSE(find_side_file(owner, "../other/outside.png"));
}

TEST(ByteReader, RefusesToPassTheEnd) {
  ByteReader reader("\x01\x02\x03");
  EXPECT_EQ(reader.read<std::uint16_t>(), 0x0201);
  EXPECT_TRUE(fails_with(ErrorKind::Malformed, "truncated", [&] { reader.take(2); }));
  EXPECT_TRUE(fails_with(ErrorKind::Malformed, "truncated", [&] { reader.seek(4); }));
}

}  // namespace
}  // namespace understudy
