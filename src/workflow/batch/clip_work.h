// One clip onto one character.
#pragma once
#include <optional>

#include "workflow/batch/destination.h"
#include "workflow/batch/source.h"
#include "workflow/outputs.h"
#include "workflow/overwriting.h"

namespace understudy {

struct ClipOutcome {
  ClipSummary summary;
  std::optional<Clip> clip;          ///< If it is yet to be written.
  std::optional<Delivery> delivery;  ///< If it has just been.
};

/// Another actor of the same take, or the clip's own, in a job that keeps them together.
struct CastMember {
  const SourceClip* pick = nullptr;
  const Destination* destination = nullptr;
  Retargeter retargeter;
};

struct ClipWork {
  const Job& job;
  const Destination& destination;
  const Source& source;
  const SourceClip& pick;
  const Settings& settings;  ///< Those of the retargeter.
  const Retargeter& retargeter;
  const ContactSheet& contacts;
  int threads = 1;
  std::span<const CastMember> cast;

  /// Solves and measures the clip, and draws it if the job asks. Throws Error.
  [[nodiscard]] ClipOutcome make_clip() const;
  /// The same, and writes it into the destination's folder, unless it is up to date there.
  [[nodiscard]] ClipOutcome make_file(const InputGuard& inputs) const;
};

}  // namespace understudy
