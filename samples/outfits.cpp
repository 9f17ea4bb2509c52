#include "samples/outfits.h"

#include "samples/mesh_builder.h"

namespace understudy::samples {
namespace {

constexpr Colour kDark{"dark", 0x2B2024};
constexpr Colour kWhite{"white", 0xF7F3EA};

/// Negative on the side of the plane through `point` that `direction` points to.
Field beyond(const glm::vec3& point, const glm::vec3& direction) {
  return [=](const glm::vec3& p) { return glm::dot(point - p, direction); };
}
Field above(float height) { return beyond(height * kUp, kUp); }
Field below(float height) { return beyond(height * kUp, -kUp); }
Field within(const glm::vec3& centre, float radius) {
  return [=](const glm::vec3& p) { return glm::distance(p, centre) - radius; };
}
/// A field of the left side, repeated on the right.
Field both_sides(const Field& left) {
  return [=](const glm::vec3& p) { return left({std::abs(p.x), p.y, p.z}); };
}

/// A tube that lies on `shape`, all the way round the axis through `centre`.
Shape band(const Shape& shape, const glm::vec3& centre, const glm::vec3& axis, float thickness) {
  const glm::vec3 start = any_perpendicular(axis);
  return tube([&](float s) { return surface_point(shape, centre, turn(axis, 360.0F * s) * start); },
              thickness);
}

/// The pieces that outfits are made of. What it is given for the left side it adds to both.
class Tailor {
 public:
  Tailor(const FigureSpec& spec, const Anatomy& anatomy)
      : anatomy_(anatomy),
        at_(anatomy.at),
        body_(body_flesh(anatomy, spec.proportions.girth)),
        head_(head_flesh(anatomy)) {}

  Mesh runner() && {
    constexpr Colour kSkin{"skin", 0xC68A62};
    constexpr Colour kShirt{"shirt", 0x21B5AE};
    constexpr Colour kShorts{"shorts", 0x34426E};
    constexpr Colour kCoral{"trim", 0xFF7A59};
    constexpr Colour kHair{"hair", 0x4A2C22};
    const float hem = trunk_level(0.17F);
    const float sock = along_leg(1.7F).y;
    add_body(kSkin, {{kShorts, {above(along_leg(0.55F).y), below(hem)}},
                     {kWhite, {below(sock)}},
                     shirt(kShirt, hem, 0.5F),
                     neckline(kSkin)});
    add_trunk_band(kShirt, hem, 0.009F);
    add_collar(kWhite);
    add_arm_bands(kWhite, 0.5F, 0.008F);
    add_arm_bands(kCoral, 1.9F, 0.012F);
    add_leg_bands(kCoral, 0.55F, 0.008F);
    add_leg_bands(kCoral, 1.7F, 0.006F);
    add_hands(kSkin);
    add_shoes(kCoral, kWhite);
    add_head(kSkin, {"cheeks", 0xD07A60}, kHair, 0.011F);
    add_smile(0.036F, 0.024F);

    const float h = at_.head_unit;
    Shape hair{head_blob({0.0F, 0.122F, -0.014F}, {0.101F, 0.098F, 0.104F}),
               head_blob({0.0F, 0.075F, -0.04F}, {0.082F, 0.07F, 0.072F}, 0.02F),
               head_blob({0.026F, 0.172F, 0.05F}, {0.058F, 0.036F, 0.05F}, 0.012F),
               head_blob({-0.04F, 0.166F, 0.046F}, {0.044F, 0.036F, 0.048F}, 0.008F)};
    const glm::vec3 knot = on_head({0.0F, 0.2F, -0.085F});
    const glm::vec3 bun = on_head({0.0F, 0.225F, -0.108F});
    hair.push_back({knot, knot, 0.028F * h, 0.028F * h, 0.005F * h});
    hair.push_back({bun, bun, 0.043F * h, 0.043F * h, 0.005F * h});
    mesh_.add({hair, kHair, 0.007F * h, 1400}, head_);
    add_detail(band(hair, knot, glm::normalize(bun - knot), 0.008F * h), kCoral, head_, 240);
    return std::move(mesh_).finish();
  }

  Mesh gardener() && {
    constexpr Colour kSkin{"skin", 0xF2BE9B};
    constexpr Colour kShirt{"shirt", 0xE4604E};
    constexpr Colour kDungarees{"dungarees", 0x4C8F63};
    constexpr Colour kYellow{"gloves", 0xF4C24F};
    constexpr Colour kLeather{"boots", 0x8A5A3A};
    const float waist = trunk_level(0.36F);
    const float bib = trunk_level(0.68F);
    const float strap = 0.5F * at_.arm[1].x;
    const Field inside_straps = both_sides(beyond(strap * kLeft, -kLeft));
    add_body(kSkin,
             {shirt(kShirt, waist, 1.15F),
              {kDungarees, {below(waist), both_sides(beyond(at_.arm[1], -kLeft))}},
              {kDungarees, {below(bib), inside_straps}},
              {kDungarees, {both_sides(beyond(0.66F * strap * kLeft, kLeft)), inside_straps}},
              neckline(kSkin)});
    const glm::vec3 button =
        surface_point(body_.shape(), {0.8F * strap, bib - (0.015F * at_.unit), 0.0F}, kForward);
    add_pair({ellipsoid(button, at_.unit * glm::vec3(0.017F, 0.017F, 0.01F))}, kYellow, body_, 80);
    add_collar(kShirt);
    add_arm_bands(kWhite, 1.15F, 0.015F);
    add_arm_bands(kYellow, 1.88F, 0.016F);
    add_leg_bands({"turn-ups", 0x7DB98C}, 1.8F, 0.018F);
    add_hands(kYellow);
    add_shoes(kLeather, kDark);
    add_head(kSkin, {"cheeks", 0xF09C86}, kWhite, 0.018F);
    add_smile(0.022F, 0.016F);

    const float h = at_.head_unit;
    add_pair({{on_face(0.013F, 0.048F), on_face(0.044F, 0.041F), 0.014F * h, 0.007F * h}}, kWhite,
             head_, 160);
    mesh_.add({{head_blob({0.0F, 0.1F, -0.024F}, {0.1F, 0.068F, 0.088F})}, kWhite, 0.008F * h, 600},
              head_);
    const Shape dome{head_blob({0.0F, 0.178F, 0.0F}, {0.088F, 0.056F, 0.092F})};
    const Shape hat{dome[0], head_blob({0.0F, 0.156F, 0.004F}, {0.15F, 0.013F, 0.158F}, 0.012F)};
    mesh_.add({hat, {"straw", 0xEBD08A}, 0.006F * h, 1100}, head_);
    add_detail(band(dome, on_head({0.0F, 0.176F, 0.0F}), kUp, 0.009F * h), kShirt, head_, 360);
    return std::move(mesh_).finish();
  }

 private:
  /// A height from 0 at the hip joints to 1 at the neck.
  [[nodiscard]] float trunk_level(float share) const {
    return glm::mix(at_.leg[0].y, at_.neck.y, share);
  }
  /// 0 is the first of three joints and 2 the last.
  static glm::vec3 along(std::span<const glm::vec3> joints, float place) {
    const auto segment = static_cast<std::size_t>(place);
    return glm::mix(joints[segment], joints[segment + 1], glm::fract(place));
  }
  [[nodiscard]] glm::vec3 along_leg(float place) const { return along(at_.leg, place); }
  [[nodiscard]] glm::vec3 along_arm(float place) const { return along(at_.arm, place + 1.0F); }
  [[nodiscard]] glm::vec3 arm_axis() const { return at_.arm_drop * kLeft; }
  [[nodiscard]] float collar_level() const { return at_.neck.y + (0.012F * at_.unit); }

  /// Places on the head are given for the average adult, from the head joint.
  [[nodiscard]] glm::vec3 on_head(const glm::vec3& place) const {
    return at_.head + at_.head_unit * place;
  }
  [[nodiscard]] glm::vec3 on_face(float x, float y) const {
    return surface_point(head_.shape(), on_head({x, y, 0.02F}), kForward);
  }
  [[nodiscard]] Blob head_blob(const glm::vec3& place, const glm::vec3& radii,
                               float blend = 0.0F) const {
    return ellipsoid(on_head(place), at_.head_unit * radii, at_.head_unit * blend);
  }

  [[nodiscard]] Patch shirt(const Colour& colour, float hem, float sleeve) const {
    const Field short_of_cuff = beyond(along_arm(sleeve), -arm_axis());
    const Shape arm = body_.limbs[1].shape;
    const Shape trunk = body_.limbs[0].shape;
    const Field hem_line = above(hem);
    return {colour, {both_sides([=](const glm::vec3& p) {
              return distance_to(arm, p) < distance_to(trunk, p) ? short_of_cuff(p) : hem_line(p);
            })}};
  }

  [[nodiscard]] Patch neckline(const Colour& skin) const { return {skin, {above(collar_level())}}; }

  void add_detail(const Shape& shape, const Colour& colour, const Flesh& flesh,
                  std::size_t triangles) {
    const Blob& last = shape.back();
    const float thinnest = last.to_radius * std::min({1.0F, last.stretch.y, last.stretch.z});
    mesh_.add({shape, colour, 0.6F * thinnest, triangles}, flesh);
  }

  void add_pair(const Shape& left, const Colour& colour, const Flesh& flesh,
                std::size_t triangles) {
    for (const Side side : kSides) add_detail(mirrored(side, left), colour, flesh, triangles);
  }

  void add_body(const Colour& skin, std::vector<Patch> patches) {
    mesh_.add({body_.shape(), skin, 0.0135F * at_.crown.y, 0, std::move(patches)}, body_);
  }

  void add_trunk_band(const Colour& colour, float height, float thickness) {
    add_detail(band(body_.shape(), height * kUp, kUp, thickness * at_.unit), colour, body_, 400);
  }

  void add_collar(const Colour& colour) { add_trunk_band(colour, collar_level(), 0.009F); }

  void add_arm_bands(const Colour& colour, float place, float thickness) {
    add_pair(band(body_.limbs[1].shape, along_arm(place), arm_axis(), thickness * at_.unit), colour,
             body_, 240);
  }

  void add_leg_bands(const Colour& colour, float place, float thickness) {
    add_pair(band(body_.limbs[2].shape, along_leg(place), kUp, thickness * at_.unit), colour, body_,
             240);
  }

  void add_hands(const Colour& colour) {
    for (const Side side : kSides) {
      const Flesh hand = hand_flesh(anatomy_, side);
      mesh_.add({hand.shape(), colour, 0.004F * at_.hand_unit, 1700}, hand);
    }
  }

  void add_shoes(const Colour& upper, const Colour& sole) {
    const float f = at_.foot_unit;
    for (const Side side : kSides) {
      const Flesh foot = foot_flesh(anatomy_, side);
      mesh_.add({foot.shape(), upper, 0.008F * f, 600, {{sole, {below(0.02F * f)}}}}, foot);
    }
  }

  void add_head(const Colour& skin, const Colour& cheeks, const Colour& brows, float nose) {
    const float h = at_.head_unit;
    const Patch blush{cheeks, {both_sides(within(on_face(0.054F, 0.06F), 0.015F * h))}};
    mesh_.add({head_.shape(), skin, 0.012F * h, 0, {blush}}, head_);
    add_detail({ellipsoid(on_face(0.0F, 0.066F), h * nose * glm::vec3(1.15F, 0.95F, 1.1F))}, skin,
               head_, 140);
    add_pair({head_blob({0.094F, 0.078F, 0.008F}, {0.014F, 0.021F, 0.012F})}, skin, head_, 100);
    const glm::vec3 eye = on_face(0.035F, 0.092F);
    add_pair({ellipsoid(eye, h * glm::vec3(0.0095F, 0.0135F, 0.006F))}, kDark, head_, 100);
    add_pair({ellipsoid(eye + h * glm::vec3(0.002F, 0.005F, 0.0045F), glm::vec3(0.003F * h))},
             kWhite, head_, 40);
    const auto brow = [&](float s) {
      return on_face(0.022F + (0.03F * s), 0.119F + (0.018F * s * (0.85F - s)));
    };
    add_pair(tube(brow, 0.0036F * h), brows, head_, 80);
  }

  void add_smile(float height, float half_width) {
    const auto lips = [&](float s) {
      const float x = (2.0F * s) - 1.0F;
      return on_face(half_width * x, height + (0.45F * half_width * ((x * x) - 0.5F)));
    };
    add_detail(tube(lips, 0.0028F * at_.head_unit), {"lips", 0x7A3430}, head_, 120);
  }

  const Anatomy& anatomy_;
  const Landmarks& at_;
  Flesh body_;  ///< Its limbs are the trunk, the left arm, the left leg, and then the right ones.
  Flesh head_;
  MeshBuilder mesh_;
};

}  // namespace

Mesh make_mesh(const FigureSpec& spec, const Anatomy& anatomy) {
  return spec.outfit == Outfit::Runner ? Tailor(spec, anatomy).runner()
                                       : Tailor(spec, anatomy).gardener();
}

}  // namespace understudy::samples
