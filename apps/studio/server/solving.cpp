#include "solving.h"

#include <chrono>
#include <thread>

#include "understudy/contacts.h"
#include "understudy/preview.h"
#include "understudy/settings.h"

namespace understudy::studio {
namespace {

Json figure_view(const measure::Measurement& finding, int first_frame) {
  const measure::FigureInfo& about = info(finding.figure);
  return {{"name", about.name},
          {"unit", about.unit},
          {"value", finding.value()},
          {"worst", finding.result.worst()},
          {"frame", first_frame + finding.result.worst_frame()},
          {"limit", finding.limit ? Json(*finding.limit) : Json()},
          {"passes", finding.passes()}};
}

void add_contacts(const Retargeted& result, Json& json) {
  json["contacts"] = json["seats"] = Json::array();
  for (const Contact& contact : result.contacts) {
    json["contacts"].push_back({{"limb", contact.limb},
                                {"part", word_for(contact.part)},
                                {"first", contact.first},
                                {"last", contact.last},
                                {"height", contact.height},
                                {"on", word_for(contact.on)},
                                {"confidence", contact.confidence}});
  }
  for (const Touch& touch : result.touches) {
    if (touch.on == Support::Seat && touch.part == BodyPart::Pelvis)
      json["seats"].push_back({{"first", touch.first}, {"last", touch.last}});
  }
}

const ClipContacts* contacts_in(const Wanted& wanted) {
  return wanted.contacts ? &*wanted.contacts : nullptr;
}

}  // namespace

std::shared_ptr<const Clip> Solver::with_face_take(const Wanted& wanted, const Rig& rig,
                                                   std::shared_ptr<const Clip> clip) {
  if (wanted.face.empty()) return clip;
  const auto take =
      faces_.get(path_to_utf8(wanted.face), [&] { return read_face_take(wanted.face); });
  return std::make_shared<const Clip>(with_face(rig, *clip, *take, wanted.face_offset));
}

std::shared_ptr<const Clip> Solver::clip_of(const Wanted& wanted) {
  const auto& [asset, rig, key] = wanted.source;
  return with_face_take(wanted, *rig, {asset, &asset->clips[wanted.clip]});
}

std::shared_ptr<const Clip> Solver::joined_clip(const Order& order) {
  std::string key = order.character.key;
  for (const Wanted& part : order.parts) key += part.key;
  const auto joined = joins_.get(key, [&] {
    std::vector<std::shared_ptr<const Clip>> clips;
    std::vector<JoinPart> parts;
    parts.reserve(order.parts.size());
    for (const Wanted& part : order.parts) {
      parts.push_back({*part.source.rig, clips.emplace_back(clip_of(part)).get(),
                       parse_settings(part.settings), contacts_in(part), part.join});
    }
    return join_clips(*order.character.rig, parts);
  });
  return with_face_take(order.own, *order.character.rig, joined);
}

std::shared_ptr<const Retargeter> Solver::retargeter(const Body& source, const Body& character,
                                                     const Settings& settings) {
  return retargeters_.get(
      fmt::format("{}\n{}\n{}", character.key, source.key, settings_text(settings)),
      [&] { return Retargeter(*source.rig, *character.rig, settings); });
}

std::shared_ptr<const Solver::Solved> Solver::solve(const Order& order) {
  return results_.get(order.key, [&] {
    const auto start = std::chrono::steady_clock::now();
    const bool is_joined = !order.parts.empty();
    const Settings settings = parse_settings(order.own.settings);
    Solved solved{.source = is_joined ? order.character : order.own.source,
                  .clip = is_joined ? joined_clip(order) : clip_of(order.own)};
    const auto own = retargeter(solved.source, order.character,
                                is_joined ? settings_for_joined(settings) : settings);
    if (order.beside) {
      const auto clip = clip_of(*order.beside);
      const auto other =
          retargeter(order.beside->source, order.partner, parse_settings(order.beside->settings));
      std::vector<Retargeted> both = retarget_together(std::array{
          Role{*own, solved.clip.get(), contacts_in(order.own)}, Role{*other, clip.get()}});
      solved.result = std::move(both[0]);
      solved.beside = with_driven_bones(*order.partner.asset, both[1].clip);
    } else {
      const auto threads = static_cast<int>(std::thread::hardware_concurrency());
      solved.result = order.own.contacts ? own->retarget(*solved.clip, *order.own.contacts, threads)
                                         : own->retarget(*solved.clip, threads);
    }
    solved.notes = own->notes();
    solved.notes.insert(solved.notes.end(), solved.result.notes.begin(), solved.result.notes.end());
    solved.milliseconds =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    return solved;
  });
}

Json Solver::motion(const Order& order, Packet& packet) {
  const auto solved = solve(order);
  const Retargeted& result = solved->result;
  Json json{{"result", packet.clip(with_driven_bones(*order.character.asset, result.clip))},
            {"source", packet.clip(solved->source_as_edited())},
            {"beside", solved->beside ? packet.clip(*solved->beside) : Json()},
            {"sourceFrames", solved->clip->frame_count},
            {"sourceFps", solved->clip->rate.per_second()},
            {"scale", result.scale},
            {"firstFrame", result.first_frame},
            {"milliseconds", solved->milliseconds},
            {"notes", solved->notes}};
  add_contacts(result, json);
  return json;
}

Json Solver::figures(const Order& order, bool with_skin) {
  const auto solved = solve(order);
  const Retargeted& made = solved->result;
  Json json{{"figures", Json::array()}, {"extremes", Json::array()}, {"withSkin", with_skin}};
  if (made.is_face_alone) return json;
  const Playback result =
      playback_of(*order.character.asset, *order.character.rig, made.clip, made);
  const Playback source{*solved->source.asset, *solved->source.rig, solved->source_as_edited()};
  const measure::Assessment assessment = check_motion(result, source, {.with_skin = with_skin});
  constexpr int kMarkers = 5;
  json["extremes"] = extreme_frames(result, kMarkers);
  for (const measure::Measurement& finding : assessment.measurements)
    json["figures"].push_back(figure_view(finding, assessment.first_frame));
  return json;
}

}  // namespace understudy::studio
