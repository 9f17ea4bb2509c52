#include "order.h"

#include "understudy/contacts.h"

namespace understudy::studio {

Wanted::Wanted(Catalogue& catalogue, const Json& request)
    : settings(request.at("settings").get<std::string>()), key(request.dump()) {
  if (request.contains("source")) {
    source = catalogue.body(request.at("source"));
    clip = request.at("clip").get<int>();
    if (clip < 0 || clip >= std::ssize(source.asset->clips))
      throw Error(ErrorKind::Usage, "the file has no such clip");
  }
  if (!request.at("contacts").is_null()) {
    const ContactSheet sheet = parse_contacts(request.at("contacts").get<std::string>());
    if (sheet.size() != 1) throw Error(ErrorKind::Usage, "the contacts must be those of one clip");
    contacts = sheet.begin()->second;
  }
  if (request.contains("face")) {
    const Json& take = request.at("face");
    face = catalogue.entry(take.at("file").get<int>()).path;
    if (take.contains("offset")) face_offset = take.at("offset").get<double>();
  }
  if (request.value("how", "") == word_for(JoinMode::UpperBody)) join.mode = JoinMode::UpperBody;
  join.blend_seconds = request.value("blend", join.blend_seconds);
}

Order::Order(Catalogue& catalogue, const Json& request)
    : character(catalogue.body(request.at("character"))),
      own(catalogue, request.at("order")),
      key(character.key + own.key) {
  const Json& order = request.at("order");
  for (const Json& part : order.value("parts", Json::array())) parts.emplace_back(catalogue, part);
  if (order.contains("beside")) {
    partner = catalogue.body(order.at("beside").at("character"));
    beside.emplace(catalogue, order.at("beside").at("order"));
  }
  const auto has_source = [](const Wanted& wanted) { return wanted.source.rig != nullptr; };
  if (has_source(own) == !parts.empty() || !std::ranges::all_of(parts, has_source) ||
      (beside && !has_source(*beside)))
    throw Error(ErrorKind::Usage, "a clip needs a source, or else parts that have one");
}

}  // namespace understudy::studio
