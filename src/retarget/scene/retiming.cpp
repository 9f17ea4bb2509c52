
#include "base/slots.h"
#include "retarget/scene/scene.h"
#include "rig/anatomy.h"

namespace understudy {

namespace {

void mirror(const RigData& source, Footing& footing) {
  const auto twin_of = [&](const Chain& chain) {
    const Chain* twin = find_chain(source.mapping, chain.role, opposite(chain.side));
    return twin != nullptr ? twin : &chain;
  };
  footing.ground.step.x = -footing.ground.step.x;
  for (Contact& contact : footing.contacts)
    contact.limb = twin_of(*source.mapping.chain(contact.limb))->name;
  const std::vector<float> lifts = footing.ground.lifts;
  const std::vector<Foot>& feet = source.shape.feet;
  for (std::size_t foot = 0; foot < feet.size(); ++foot) {
    const Chain* twin = twin_of(source.mapping.chains[feet[foot].chain]);
    const auto other = std::ranges::find(feet, twin - source.mapping.chains.data(), &Foot::chain);
    if (other != feet.end()) footing.ground.lifts[foot] = lifts[other - feet.begin()];
  }
}

}  // namespace

Footing retimed(const RigData& source, const Footing& footing, int frame_count,
                const Retiming& how) {
  Footing result{footing.ground};
  result.ground.step *= static_cast<float>(how.step);
  std::vector<float>& levels = result.ground.levels;
  if (!levels.empty()) levels.resize(how.frame_count);
  for (int frame = 0; frame < std::ssize(levels); ++frame) {
    const double exact = std::min(how.first + (frame * how.step), frame_count - 1.0);
    const auto before = static_cast<int>(exact);
    levels[frame] = glm::mix(footing.ground.levels[before],
                             footing.ground.levels[std::min(before + 1, frame_count - 1)],
                             static_cast<float>(exact - before));
  }
  // A closed loop ends as high as it starts, and so must its floor.
  const float seam = how.closes && levels.size() > 1 ? levels.back() - levels.front() : 0.0F;
  for (std::size_t frame = 0; frame < levels.size() && seam != 0.0F; ++frame)
    levels[frame] -= seam * ((static_cast<float>(frame) / (levels.size() - 1.0F)) - 0.5F);

  const int last = how.frame_count - 1;
  const auto frame_at = [&](double theirs) { return (theirs - how.first) / how.step; };
  // A frame counts if it is nearer to the contact than half a frame of the finer of the two clips.
  const double reach = 0.49 * std::min(how.step, 1.0);
  for (Contact contact : footing.contacts) {
    const double end = contact.last == frame_count - 1 ? last : frame_at(contact.last + reach);
    contact.first = static_cast<int>(std::max(std::ceil(frame_at(contact.first - reach)), 0.0));
    contact.last = static_cast<int>(std::min<double>(std::floor(end), last));
    if (contact.first <= contact.last) result.contacts.push_back(contact);
  }
  if (how.mirrors) mirror(source, result);
  return result;
}

}  // namespace understudy
