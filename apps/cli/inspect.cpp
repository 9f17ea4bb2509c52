#include "commands.h"
#include "terminal.h"
#include "understudy/audit.h"
#include "understudy/reports.h"

namespace understudy::cli {
namespace {

void print_inspection(const Inspection& inspection) {
  const Asset& asset = inspection.asset;
  const FileInfo& file = asset.file;
  say("file      {}: {}{}", path_to_utf8(file.path), file.version,
      file.creator.empty() ? "" : ", written by " + file.creator);
  say("space     {} up, {:.4g} m a unit", file.up_axis, file.metres_per_unit);
  say("skeleton  {}", inspection.rig ? describe(summarise(asset, *inspection.rig))
                                     : count_of(asset.skeleton.size(), "node"));
  for (const Mesh& mesh : asset.meshes) {
    say("mesh      {}: {} vertices, {}", mesh.name, mesh.positions.size(),
        asset.skins[mesh.skin].rigid ? "rigid" : "skinned");
  }
  if (!asset.blend_shapes.empty()) say("shapes    {}", list_some(asset.blend_shapes));
  for (const Clip& clip : asset.clips) {
    say("clip      {}: {}, {:.3g} s", clip.name, describe(clip.frame_count, clip.rate),
        clip.seconds());
  }
  for (const std::string& note : inspection.notes) say("note      {}", spell(note, flag_for));
  say("audit     {}", inspection.findings.empty()
                          ? "nothing found"
                          : count_of(std::ssize(inspection.findings), "finding"));
  for (const Finding& finding : inspection.findings) {
    say("  {:<7} {} [{}]", word_for(finding.severity), finding.problem, finding.check);
    say("          fix: {}", spell(finding.fix, flag_for));
  }
}

}  // namespace

int run(const InspectCommand& command) {
  const Inspection inspection = inspect(command.file, command.rig);
  if (command.json) {
    print_json(inspection_json(inspection, flag_for));
  } else {
    print_inspection(inspection);
  }
  return kDone;
}

}  // namespace understudy::cli
