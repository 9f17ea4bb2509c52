// The props and sets of the project, which stand still.
import { computed, effect } from "@preact/signals";
import * as three from "three";

import { loadLook, type Look } from "../state/bodies";
import { derive } from "../state/derive";
import { project } from "../state/project";
import { Materials } from "./materials";
import { Puppet } from "./puppet";
import { together, type Cleanup } from "./scenery";
import { geometryOf, INFLUENCES } from "./skin";
import type { Stage } from "./stage";

const listed = computed(() => project.value.references);
const references = computed(() => listed.value.filter(({ file }) => !file.fault));
const looks = derive(
  () => references.value.map(({ file }) => file.id),
  (files) => Promise.all(files.map((file) => loadLook({ file }))),
);

/** Plain meshes in the file's rest pose, which a click can hit. */
function modelOf(look: Look): [three.Group, Cleanup] {
  const { nodes } = new Puppet(look.model).stand(null);
  const materials = new Materials(look);
  const meshes = look.model.meshes.map((mesh) => {
    const skin = look.model.skins[mesh.skin];
    const matrices = skin?.joints.map((node, joint) =>
      new three.Matrix4()
        .fromArray(skin.inverseBinds, 16 * joint)
        .premultiply(nodes[node]?.matrixWorld ?? new three.Matrix4()),
    );
    const places = new three.BufferAttribute(mesh.positions.slice(), 3);
    const place = new three.Vector3();
    for (let vertex = 0; vertex < places.count; vertex++) {
      const matrix = mesh.weights[INFLUENCES * vertex]
        ? matrices?.[mesh.joints[INFLUENCES * vertex] ?? -1]
        : undefined;
      if (matrix)
        place
          .fromBufferAttribute(places, vertex)
          .applyMatrix4(matrix)
          .toArray(places.array, 3 * vertex);
    }
    const geometry = geometryOf(
      matrices?.length ? { ...mesh, normals: new Float32Array() } : mesh,
      places,
    );
    const surfaces = mesh.surfaces.map((surface) => materials.of(surface, mesh.colours.length > 0));
    return Object.assign(new three.Mesh(geometry, surfaces), {
      castShadow: true,
      receiveShadow: true,
    });
  });
  const group = new three.Group();
  for (const mesh of meshes) group.add(mesh);
  return [
    group,
    together(
      () => materials.dispose(),
      () => meshes.forEach(({ geometry }) => geometry.dispose()),
    ),
  ];
}

/** Keeps them in `scenery`. */
export function showReferences(stage: Stage, scenery: three.Group): Cleanup {
  stage.scene.add(scenery);
  const showing = effect(() => {
    const models = (looks.value.value ?? []).map(modelOf);
    for (const [group] of models) scenery.add(group);
    const placing = effect(() => {
      references.value.forEach(({ at, turn, scale }, index) => {
        const group = models[index]?.[0];
        group?.position.fromArray(at);
        group?.rotation.set(0, three.MathUtils.degToRad(turn), 0);
        group?.scale.setScalar(scale);
      });
      stage.redraw();
    });
    return together(placing, () => scenery.clear(), ...models.map(([, dispose]) => dispose));
  });
  return together(showing, () => scenery.removeFromParent());
}
