// The models and rigs of the files in use.
import { computed } from "@preact/signals";

import { Refusal } from "../api/back_end";
import { ask } from "../api/client";
import type { BodyRequest, Model, ModelRequest, Rig } from "../api/types";
import { derive } from "./derive";
import { project, take, type Actor } from "./project";
import { remembering } from "./remembering";
import { page, role } from "./view";

export interface Look {
  model: Model;
  /** Null for one that the browser cannot decode. */
  images: (ImageBitmap | null)[];
}

export interface Body {
  look: Look;
  /** Null if no body is found in the skeleton; `fault` then says why. */
  rig: Rig | null;
  fault: string;
}

function decode(bytes: Uint8Array<ArrayBuffer>): Promise<ImageBitmap | null> {
  const asStored = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;
  return createImageBitmap(new Blob([bytes]), asStored).catch(() => null);
}

export const loadLook = remembering(8, async (request: ModelRequest): Promise<Look> => {
  const model = await ask("model", request);
  return { model, images: await Promise.all(model.images.map(decode)) };
});

export const loadBody = remembering(8, async (request: BodyRequest): Promise<Body> => {
  const described = ask("rig", request).then(
    (rig) => ({ rig, fault: "" }),
    (error: unknown) => {
      if (error instanceof Refusal) return { rig: null, fault: error.message };
      throw error;
    },
  );
  const { file, playedOn } = request;
  const [look, description] = await Promise.all([loadLook({ file, playedOn }), described]);
  return { look, ...description };
});

/** As on the command line, a VMD file is played on the character if that is a PMX model. */
export function requestFor({ file, rig }: Actor, character = project.value.character): BodyRequest {
  const isOnModel = /\.vmd$/i.test(file.name) && character?.file.format.startsWith("PMX");
  return {
    file: file.id,
    playedOn: isOnModel ? character?.file.id : undefined,
    rig: JSON.stringify(rig),
  };
}

function requestIfFound(actor: Actor | undefined): BodyRequest | null {
  return actor && !actor.file.fault ? requestFor(actor) : null;
}

export const actors = {
  character: computed(() => project.value.character ?? undefined),
  source: computed(() => take.value?.source),
};
export const bodies = {
  character: derive(() => requestIfFound(actors.character.value), loadBody),
  source: derive(() => requestIfFound(actors.source.value), loadBody),
};

/** Those whose mapping or pose is being edited. */
export const editedActor = computed(() => actors[role.value].value);
export const editedBody = computed(() => bodies[role.value].value.value);

export const findings = derive(
  () =>
    page.value === "mapping" && editedActor.value && editedBody.value?.rig
      ? requestFor(editedActor.value)
      : null,
  (request) => ask("audit", request),
);
