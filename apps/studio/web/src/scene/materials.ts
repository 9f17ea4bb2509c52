import * as three from "three";

import type { Surface, TextureUse } from "../api/types";
import type { Look } from "../state/bodies";

/** White would hide the shape in this light, and so would the black that a missing texture leaves. */
function plainColour(
  red: number,
  green: number,
  blue: number,
  lacksTextures: boolean,
): three.Color {
  const brightest = Math.max(red, green, blue);
  if (brightest === 0 && lacksTextures) return new three.Color(0.3, 0.3, 0.3);
  return new three.Color(red, green, blue).multiplyScalar(Math.min(1, 0.55 / brightest));
}

/** Makes the materials of one model, and frees them again. */
export class Materials {
  private readonly made: { dispose(): void }[] = [];
  private readonly textures = new Map<string, three.Texture>();

  constructor(private readonly look: Look) {}

  of(surface: Surface, hasColours: boolean): three.Material {
    const [red, green, blue, opacity] = surface.colour;
    const map = this.texture(surface.colourMap, three.SRGBColorSpace);
    const material = new three.MeshStandardMaterial({
      color:
        map || hasColours
          ? new three.Color(red, green, blue)
          : plainColour(red, green, blue, this.look.model.missingTextures.length > 0),
      emissive: new three.Color(...surface.emission),
      // The map that says which parts are metal is not read, and all metal looks black.
      metalness: Math.min(surface.metallic, 0.4),
      roughness: surface.roughness,
      map,
      emissiveMap: this.texture(surface.emissionMap, three.SRGBColorSpace),
      normalMap: this.texture(surface.normalMap, three.NoColorSpace),
      normalScale: new three.Vector2(1, -1), // V runs down.
      vertexColors: hasColours,
      side: surface.doubleSided ? three.DoubleSide : three.FrontSide,
      opacity,
      alphaToCoverage: surface.alpha === "cutout",
      transparent: surface.alpha === "blend",
      alphaTest: { opaque: 0, cutout: 0.5, blend: 0.02 }[surface.alpha],
    });
    this.made.push(material);
    return material;
  }

  dispose(): void {
    for (const one of [...this.made, ...this.textures.values()]) one.dispose();
  }

  private texture(use: TextureUse | null, space: three.ColorSpace): three.Texture | null {
    const image = use && this.look.images[use.image];
    if (!use || !image) return null;
    const key = JSON.stringify([use, space]);
    const known = this.textures.get(key);
    if (known) return known;
    const texture = new three.Texture(image);
    texture.wrapS = texture.wrapT = use.repeats ? three.RepeatWrapping : three.ClampToEdgeWrapping;
    Object.assign(texture, {
      flipY: false,
      colorSpace: space,
      channel: Math.min(use.uvSet, 3),
      needsUpdate: true,
    });
    this.textures.set(key, texture);
    return texture;
  }
}
