// Takes two files from memory, puts the clip on the character for Unreal, checks it and draws it:
// for_engine CLIP CHARACTER OUTPUT.fbx PICTURE.png
#include <understudy/files.h>
#include <understudy/preview.h>

#include <cstdio>

int main(int argc, char** argv) try {
  using namespace understudy;
  if (argc != 5) throw Error(ErrorKind::Usage, "usage: for_engine CLIP CHARACTER OUTPUT PICTURE");
  const Character source(parse_asset(read_file(argv[1])));  // Or bytes from anywhere else.
  const Character hero = prepare_character(Character(parse_asset(read_file(argv[2]))),
                                           {.engine = Engine::Unreal, .add_root = true});
  if (source.asset.clips.empty()) throw Error(ErrorKind::Unusable, "the first file has no clip");
  const Clip& clip = source.asset.clips.front();

  const Retargeted made = retarget(source, clip, hero);
  save_character(argv[3], hero, {made.clip});

  const Playback result{hero.asset, hero.rig, made.clip, made.removed_travel};
  const Playback original{source.asset, source.rig,
                          made.edited_source ? *made.edited_source : clip};
  write_file(argv[4], draw_preview(result, original));
  const measure::Assessment assessment = check_motion(result, original);
  for (const measure::Measurement& one : assessment.measurements) {
    std::printf("%s: %.2f\n", std::string(info(one.figure).name).c_str(), one.value());
  }
  return assessment.passes() ? 0 : 1;
} catch (const understudy::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
