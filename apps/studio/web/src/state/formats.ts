// Which formats a project can be exported in.
import type { Project } from "./project";
import { engineNamed } from "./server";

/** A file of these holds one clip, or its players take only the first. */
const FOR_ONE_CLIP = [".bvh", ".vmd", ".vrma"];

export function holdsSeveral(extension: string): boolean {
  return !FOR_ONE_CLIP.includes(extension);
}

export function extensionsFor({ output, character }: Project): string[] {
  const ruledOut = character?.file.ruledOut ?? [];
  return engineNamed(output.engine).extensions.filter((one) => !ruledOut.includes(one));
}

export function extensionOf(of: Project): string {
  const { extension, engine } = of.output;
  if (extensionsFor(of).includes(extension)) return extension;
  return of.character?.file.usualExtensions[engine] ?? engineNamed(engine).extensions[0] ?? ".glb";
}
