// One mesh of a model, skinned with eight weights where three.js has four.
import * as three from "three";

import type { Model, ModelMesh } from "../api/types";
import type { Materials } from "./materials";

export const INFLUENCES = 8;

// The chunks are replaced for all materials, so that shadows get the same skin.
const chunks = three.ShaderChunk;
chunks.skinning_pars_vertex += `
#ifdef USE_SKINNING
  attribute vec4 lightIndex;
  attribute vec4 lightWeight;
  mat4 weighted(vec4 joints, vec4 weights) {
    return weights.x * getBoneMatrix(joints.x) + weights.y * getBoneMatrix(joints.y) +
           weights.z * getBoneMatrix(joints.z) + weights.w * getBoneMatrix(joints.w);
  }
#endif`;
chunks.skinbase_vertex = `
#ifdef USE_SKINNING
  mat4 skinMatrix = weighted(skinIndex, skinWeight);
  if (lightWeight.x > 0.0) skinMatrix += weighted(lightIndex, lightWeight);
  skinMatrix = bindMatrixInverse * skinMatrix;
#endif`;
chunks.skinnormal_vertex = `
#ifdef USE_SKINNING
  objectNormal = mat3(skinMatrix) * objectNormal;
#endif`;
chunks.skinning_vertex = `
#ifdef USE_SKINNING
  transformed = (skinMatrix * vec4(transformed, 1.0)).xyz;
#endif`;

/** Makes each vertex's weights sum to 1. One without any goes with the joint `still`. */
function addWeights(geometry: three.BufferGeometry, mesh: ModelMesh, still: number): void {
  const [joints, weights] = [mesh.joints.slice(), mesh.weights.slice()];
  for (let start = 0; start < weights.length; start += INFLUENCES) {
    const own = weights.subarray(start, start + INFLUENCES);
    const sum = own.reduce((a, b) => a + b);
    if (sum > 0) own.forEach((weight, place) => (own[place] = weight / sum));
    else [joints[start], own[0]] = [still, 1];
  }
  for (const [kind, values] of [
    ["Index", joints],
    ["Weight", weights],
  ] as const) {
    const buffer = new three.InterleavedBuffer(values, INFLUENCES);
    geometry.setAttribute(`skin${kind}`, new three.InterleavedBufferAttribute(buffer, 4, 0));
    geometry.setAttribute(`light${kind}`, new three.InterleavedBufferAttribute(buffer, 4, 4));
  }
}

export function geometryOf(
  mesh: ModelMesh,
  positions: three.BufferAttribute,
): three.BufferGeometry {
  const geometry = new three.BufferGeometry().setAttribute("position", positions);
  const add = (name: string, values: Float32Array, size: number): void => {
    if (values.length > 0) geometry.setAttribute(name, new three.BufferAttribute(values, size));
  };
  geometry.setIndex(new three.BufferAttribute(mesh.triangles, 1));
  add("normal", mesh.normals, 3);
  add("color", mesh.colours, 4);
  mesh.uvs.slice(0, 4).forEach((set, index) => add(index === 0 ? "uv" : `uv${index}`, set, 2));
  if (mesh.normals.length === 0) geometry.computeVertexNormals();
  mesh.surfaces.forEach(({ first, count }, index) =>
    geometry.addGroup(3 * first, 3 * count, index),
  );
  return geometry;
}

export class Skin {
  readonly object: three.SkinnedMesh;
  private readonly positions: three.BufferAttribute;
  private readonly ownMaterials: three.Material[];
  private shapeWeights = "";

  /** `space` is that of the file, in which unweighted vertices stay. */
  constructor(
    model: Model,
    private readonly mesh: ModelMesh,
    nodes: three.Bone[],
    space: three.Bone,
    materials: Materials,
  ) {
    const { joints, inverseBinds } = model.skins[mesh.skin] ?? { joints: [], inverseBinds: [] };
    this.positions = new three.BufferAttribute(mesh.positions.slice(), 3);
    this.ownMaterials = mesh.surfaces.map((surface) =>
      materials.of(surface, mesh.colours.length > 0),
    );
    this.object = new three.SkinnedMesh(geometryOf(mesh, this.positions), this.ownMaterials);
    addWeights(this.object.geometry, mesh, joints.length);
    const inverses = joints.map((_, joint) =>
      new three.Matrix4().fromArray(inverseBinds, 16 * joint),
    );
    const bones = [...joints.map((node) => nodes[node] ?? space), space];
    this.object.bind(
      new three.Skeleton(bones, [...inverses, new three.Matrix4()]),
      new three.Matrix4(),
    );
    // The bounds would be those of one pose.
    Object.assign(this.object, { frustumCulled: false, boundingSphere: new three.Sphere() });
    this.object.castShadow = this.object.receiveShadow = true;
    this.shape(new Map());
  }

  /** Null gives it its own materials back. */
  dress(material: three.Material | null): void {
    this.object.material = material ?? this.ownMaterials;
  }

  /** Sets the blend shapes; those not in `weights` get the file's own. */
  shape(weights: Map<string, number>): void {
    const wanted = this.mesh.morphs.map(({ name, weight }) => weights.get(name) ?? weight);
    if (wanted.join() === this.shapeWeights) return;
    this.shapeWeights = wanted.join();
    const places = this.positions.copyArray(this.mesh.positions);
    const [place, offset] = [new three.Vector3(), new three.Vector3()];
    this.mesh.morphs.forEach(({ vertices, offsets }, morph) => {
      const weight = wanted[morph];
      if (!weight) return;
      vertices.forEach((vertex, index) => {
        place
          .fromBufferAttribute(places, vertex)
          .addScaledVector(offset.fromArray(offsets, 3 * index), weight);
        places.setXYZ(vertex, place.x, place.y, place.z);
      });
    });
    places.needsUpdate = true;
  }

  /** By some of its vertices, each on its heaviest joint. */
  expand(box: three.Box3): void {
    const { skeleton, geometry } = this.object;
    const place = new three.Vector3();
    const step = Math.ceil(this.positions.count / 1000);
    for (let vertex = 0; vertex < this.positions.count; vertex += step) {
      const joint = geometry.getAttribute("skinIndex").getX(vertex);
      const [bone, inverse] = [skeleton.bones[joint], skeleton.boneInverses[joint]];
      if (!bone || !inverse || joint === skeleton.bones.length - 1) continue;
      place.fromBufferAttribute(this.positions, vertex).applyMatrix4(inverse);
      box.expandByPoint(place.applyMatrix4(bone.matrixWorld));
    }
  }

  dispose(): void {
    this.object.geometry.dispose();
    this.object.skeleton.dispose();
  }
}
