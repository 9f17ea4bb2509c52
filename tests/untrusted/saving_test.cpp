// However a text file was saved, it gives what the clean one gives.
#include <locale>

#include "file_bytes.h"
#include "fuzz/seeds.h"
#include "understudy/contacts.h"
#include "understudy/rig.h"
#include "understudy/settings.h"

namespace understudy::test {
namespace {
namespace fs = std::filesystem;

/// Of ASCII text.
std::string as_utf16(const std::string& text, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char letter : text)
    bytes += big_endian ? std::string{0, letter} : std::string{letter, 0};
  return bytes;
}

/// `text` ends in a newline, and every line of it may be indented.
std::map<std::string, std::string> ways_of_saving(const std::string& text) {
  return {{"CRLF", with_all(text, "\n", "\r\n")},
          {"CR", with_all(text, "\n", "\r")},
          {"tabs", with_all(text, "\n", "\t\n\t")},
          {"blank lines", "\n" + with_all(text, "\n", "\n\n")},
          {"no last newline", text.substr(0, text.size() - 1)},
          {"byte-order mark", "\xEF\xBB\xBF" + text},
          {"UTF-16 LE", as_utf16(with_all(text, "\n", "\r\n"), false)},
          {"UTF-16 BE", as_utf16(text, true)}};
}

/// All that an asset holds, in a form that can be compared.
std::string contents_of(Asset asset) {
  asset.document.reset();
  asset.clips.at(0).name = "clip";  // BVH takes it from the file's name.
  return saved_bytes(asset, asset.clips, "out.gltf");
}

struct TextFormat {
  const char* extension;
  std::vector<std::string> (*seeds)(const fs::path& folder);

  [[nodiscard]] std::string clean() const {
    std::string text = seeds(ScratchFolder().path()).back();
    return text.ends_with('\n') ? text : text + '\n';
  }
  [[nodiscard]] std::string file() const { return std::string("a.") + extension; }
};

class Saving : public testing::TestWithParam<TextFormat> {};

INSTANTIATE_TEST_SUITE_P(Text, Saving,
                         testing::Values(TextFormat{"bvh", fuzz::bvh_seeds},
                                         TextFormat{"fbx", fuzz::ascii_fbx_seeds},
                                         TextFormat{"gltf", fuzz::gltf_seeds}),
                         [](const auto& test) { return test.param.extension; });

TEST_P(Saving, LineEndsSpacingAndUnicodeFormsChangeNothing) {
  const std::string clean = GetParam().clean();
  const std::string expected = contents_of(read_bytes(clean, GetParam().file()));
  for (const auto& [way, bytes] : ways_of_saving(clean)) {
    const Asset asset = read_bytes(bytes, GetParam().file());
    EXPECT_EQ(contents_of(asset), expected) << way;
    EXPECT_THAT(asset.warnings, testing::IsEmpty()) << way;
  }
}

TEST_P(Saving, NamesComeInAnyEncodingAndWithSpaces) {
  // The second bytes of 本 and ソ are a brace and a backslash.
  const std::map<std::string, std::string> names{{"Left Leg", "Left Leg"},
                                                 {"jambe é", "jambe \xE9"},
                                                 {"左足 本", "\x8D\xB6\x91\xAB \x96{"},
                                                 {"ソ", "\x83\\"}};
  for (const auto& [name, bytes] : names) {
    const Asset asset = read_bytes(with_all(GetParam().clean(), "Leg", bytes), GetParam().file());
    EXPECT_EQ(asset.skeleton.nodes.at(1).name, name);
    EXPECT_THAT(saved_bytes(asset, {}, "out.fbx"), testing::HasSubstr(name));
  }
}

TEST_P(Saving, TheExtensionAndThePathDoNotMatter) {
  const std::string clean = GetParam().clean();
  const std::string expected = contents_of(read_bytes(clean, GetParam().file()));
  for (const char* name : {"A.FBX", "a.bvh", "a.glb", "a.txt", "a", "мои клипы/歩く (1).Bvh"}) {
    EXPECT_EQ(contents_of(read_bytes(clean, name)), expected) << name;
  }
}

TEST_P(Saving, TheLocaleDoesNotMatter) {
  struct Commas : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] char do_thousands_sep() const override { return '.'; }
    [[nodiscard]] std::string do_grouping() const override { return "\1"; }
  };
  const std::string clean = GetParam().clean();
  const std::string expected = contents_of(read_bytes(clean, GetParam().file()));
  const std::locale before = std::locale::global({std::locale::classic(), new Commas});
  const std::string written = GetParam().clean();
  const std::string found = contents_of(read_bytes(clean, GetParam().file()));
  std::locale::global(before);
  EXPECT_EQ(written, clean);
  EXPECT_EQ(found, expected);
}

TEST(SavingFbx, NumbersMayHaveExponents) {
  const std::string clean = fuzz::ascii_fbx_seeds(ScratchFolder().path()).back();
  EXPECT_EQ(contents_of(read_bytes(with_all(clean, ",100,", ",+1.0E+002,"), "a.fbx")),
            contents_of(read_bytes(clean, "a.fbx")));
}

/// A rig file (0), settings (1) or contacts (2), read from `bytes` and printed again.
std::string reprinted(std::size_t kind, const std::string& bytes) {
  const ScratchFolder folder;
  const fs::path path = folder / "a.json";
  write_file(path, bytes);
  if (kind == 0) return rig_file_text(read_rig_file(path), path);
  return kind == 1 ? settings_text(read_settings(path)) : contacts_text(read_contacts(path));
}

TEST(SavingJson, LineEndsSpacingAndUnicodeFormsChangeNothing) {
  const std::vector<std::string> files = fuzz::json_seeds(ScratchFolder().path());
  for (std::size_t kind = 0; kind < files.size(); ++kind) {
    for (const auto& [way, bytes] : ways_of_saving(files[kind])) {
      EXPECT_EQ(reprinted(kind, bytes), files[kind]) << way;
    }
  }
}

TEST(SavingJson, KeysAndWordsComeInAnyCaseAndNamesInAnyEncoding) {
  EXPECT_EQ(
      reprinted(0,
                "{\"Version\": 1, \"SLOTS\": {\"LeftFoot\": \"\x8D\xB6\x83\\\"}, \"Up\": \"+z\"}"),
      reprinted(0, R"({"slots": {"leftFoot": "左ソ"}, "up": "+Z"})"));
  EXPECT_EQ(
      reprinted(1, "{\"Stride\": 12E-1, \"Loop\": \"Close\", \"source_pose\": \"\xE9t\xE9\"}"),
      reprinted(1, R"({"stride": 1.2, "loop": "close", "source_pose": "été"})"));
}

TEST(SavingJson, MistakesAreNamedWithTheirPlace) {
  const std::vector<std::tuple<int, std::string, std::string>> mistakes{
      {0, R"({"slot": {}})", "slot: unknown key; the nearest are 'slots'"},
      {0, R"({"slots": {"hips": "a", "Hips": "b"}})", "slots.Hips: the slot is there twice"},
      {1, R"({"plant": {"wieght": 1}})", "plant.wieght: unknown key; the nearest are 'weight'"},
      {1, "{\"stride\": 1,\r\"fk\": true,\r\"stride\": 2}", "line 3: 'stride' is there twice"},
      {1, R"({"stride": 1, "Stride": 2})", "'stride' is there twice"},
      {1, "{\r\"stride\": 1,5\r}", "line 2"},
      {2, R"({"clip": {}})", "clip: unknown key; the nearest is 'clips'"}};
  for (const auto& mistake : mistakes) {
    EXPECT_TRUE(fails_with(ErrorKind::Usage, std::get<2>(mistake),
                           [&] { reprinted(std::get<0>(mistake), std::get<1>(mistake)); }));
  }
}

}  // namespace
}  // namespace understudy::test
