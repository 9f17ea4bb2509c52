// Puts the first clip of one file on the character of another: retarget CLIP CHARACTER OUTPUT
#include <understudy/retargeter.h>

#include <cstdio>

int main(int argc, char** argv) try {
  using namespace understudy;
  if (argc != 4) throw Error(ErrorKind::Usage, "usage: retarget CLIP CHARACTER OUTPUT");
  const Asset source = read_asset(argv[1]);
  const Asset character = read_asset(argv[2]);
  if (source.clips.empty()) throw Error(ErrorKind::Unusable, "the first file has no clip");
  const Retargeter retargeter{Rig(source), Rig(character)};
  const Clip clip = retargeter.retarget(source.clips.front()).clip;
  write_asset(argv[3], character, {&clip, 1});
  std::printf("%s: %d frames\n", clip.name.c_str(), clip.frame_count);
} catch (const understudy::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
