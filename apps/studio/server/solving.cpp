#include "solving.h"

#include <chrono>

#include "understudy/contacts.h"
#include "understudy/preview.h"
#include "understudy/settings.h"

namespace understudy::studio {
namespace {

const Clip& source_as_edited(const Order& order, const Retargeted& result) {
  return result.edited_source ? *result.edited_source : order.source.asset->clips[order.clip];
}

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

}  // namespace

Order::Order(Catalogue& catalogue, const Json& request)
    : source(catalogue.body(request.at("source"))),
      clip(request.at("clip").get<int>()),
      settings(request.at("settings").get<std::string>()),
      contacts(request.at("contacts").is_null() ? "" : request.at("contacts").get<std::string>()) {
  if (clip < 0 || clip >= std::ssize(source.asset->clips)) {
    throw Error(ErrorKind::Usage, "the file has no such clip");
  }
}

ClipContacts Order::given_contacts() const {
  const ContactSheet sheet = parse_contacts(contacts);
  if (sheet.size() != 1) throw Error(ErrorKind::Usage, "the contacts must be those of one clip");
  return sheet.begin()->second;
}

std::shared_ptr<const Solver::Solved> Solver::solve(const Body& character, const Order& order) {
  const std::string pair =
      fmt::format("{}\n{}\n{}", character.key, order.source.key, order.settings);
  return results_.get(fmt::format("{}\n{} {}", pair, order.clip, order.contacts), [&] {
    const auto start = std::chrono::steady_clock::now();
    const auto retargeter = retargeters_.get(pair, [&] {
      return Retargeter(*order.source.rig, *character.rig, parse_settings(order.settings));
    });
    const Clip& clip = order.source.asset->clips[order.clip];
    Retargeted result = order.contacts.empty() ? retargeter->retarget(clip)
                                               : retargeter->retarget(clip, order.given_contacts());
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    return Solved{retargeter, std::move(result), taken.count()};
  });
}

Json Solver::motion(const Body& character, const Order& order, Packet& packet) {
  const auto solved = solve(character, order);
  const Retargeted& result = solved->result;
  Json json{{"result", packet.clip(with_driven_bones(*character.asset, result.clip))},
            {"source", packet.clip(source_as_edited(order, result))},
            {"scale", result.scale},
            {"firstFrame", result.first_frame},
            {"milliseconds", solved->milliseconds},
            {"notes", solved->retargeter->notes()},
            {"contacts", Json::array()}};
  for (const std::string& note : result.notes) json["notes"].push_back(note);
  for (const Contact& contact : result.contacts) {
    json["contacts"].push_back({{"limb", contact.limb},
                                {"part", word_for(contact.part)},
                                {"first", contact.first},
                                {"last", contact.last},
                                {"height", contact.height},
                                {"on", word_for(contact.on)},
                                {"confidence", contact.confidence}});
  }
  return json;
}

Json Solver::figures(const Body& character, const Order& order, bool with_skin) {
  const auto solved = solve(character, order);
  const Retargeted& made = solved->result;
  const Playback result = playback_of(*character.asset, *character.rig, made.clip, made);
  const Playback source{*order.source.asset, *order.source.rig, source_as_edited(order, made)};
  const measure::Assessment assessment = check_motion(result, source, {.with_skin = with_skin});
  constexpr int kMarkers = 5;
  Json json{{"figures", Json::array()},
            {"extremes", extreme_frames(result, kMarkers)},
            {"withSkin", with_skin}};
  for (const measure::Measurement& finding : assessment.measurements)
    json["figures"].push_back(figure_view(finding, assessment.first_frame));
  return json;
}

}  // namespace understudy::studio
