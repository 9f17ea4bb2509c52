// The work behind the Python package, which needs no GIL. All of it throws Error.
#pragma once
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "motion.h"
#include "understudy/reports.h"

namespace understudy::python {

using Body = std::shared_ptr<Character>;
using Words = std::vector<std::string>;

/// The Speller of the package, and a message as it spells it.
std::string keyword_for(const std::string& key, const std::string& value);
std::string spelt(const std::string& message);
Words spelt(Words messages);

/// Corrections are in the file `rig_path`, or else in `rig_text`, as if it were kept there.
/// All but `name` may be empty.
Body load(const std::string& name, const std::string& skeleton_file, const std::string& rig_path,
          const std::string& rig_text, const std::string& actor, const std::string& up);
/// The names of the actors, if the file has several bodies.
Words actors_of(const Character& body);
/// A character of joints alone, whose parents the package has checked. `motion`, if given, helps
/// to describe it, as a file's clips do.
Body assemble(const Words& names, const std::vector<int>& parents, const Pose& rest,
              const Motion* motion, const std::string& rig_path, const std::string& rig_text);

/// From the bytes of a .npy file of SMPL's joint positions: the skeleton and the motion that fit.
std::pair<Skeleton, Motion> fit_positions(std::string array, double fps, const std::string& up);

/// The clips under the command line's names for them, and whether each is only the rest pose.
std::vector<std::pair<Motion, bool>> motions_of(const Body& body);
Body prepare(const Character& body, const std::string& engine, bool add_root,
             const std::string& extension);

/// The motion with the face take of `file` in it, and notes.
std::pair<Motion, Words> join_face(const Character& body, const Motion& motion,
                                   const std::string& file, std::optional<double> offset);

/// Limb, part, first and last frame, height.
using ContactRow = std::tuple<std::string, std::string, int, int, float, std::string, float>;
/// The result, the source if it was edited, contacts, notes, scale, speed, and whether it loops.
using Outcome =
    std::tuple<Motion, std::optional<Motion>, std::vector<ContactRow>, Words, float, float, bool>;

/// `settings_text` is JSON, laid over the file, whose name may be empty. `contacts` is empty, or
/// the text of a contacts file with one clip, whose rate is taken to be the result's.
Outcome retarget(const Character& source, const Motion& motion, const Character& target,
                 const std::string& settings_file, const std::string& settings_text,
                 const std::string& contacts, int threads);

/// The JSON of `understudy check`. The source may be null. `limits` are such as "slide=2".
std::string check(const Character& body, const Motion& motion, const Character* source,
                  const Motion* source_motion, const Words& limits);

/// Returns notes. Refuses to write over the character's file, or over one of `inputs`; and unless
/// `force`, over a file of another kind.
Words save(const std::string& path, const Character& body, const std::vector<Motion>& motions,
           const Words& inputs, bool keep_clips, bool meshes, bool force);

}  // namespace understudy::python
