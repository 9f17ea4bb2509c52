// From what the browser hands over to files with their places in a folder.

export interface Dropped {
  /** With forward slashes. */
  path: string;
  file: File;
}

export function fromList(files: Iterable<File>): Dropped[] {
  return [...files].map((file) => ({ path: file.name, file }));
}

async function fromEntry(entry: FileSystemEntry): Promise<Dropped[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Dropped[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (some.length === 0) return found.sort((a, b) => a.path.localeCompare(b.path));
    for (const child of some) {
      if (!child.name.startsWith(".")) found.push(...(await fromEntry(child)));
    }
  }
}

/** Must be called during the drop event, after which the browser empties `transfer`. */
export async function fromDrop(transfer: DataTransfer): Promise<Dropped[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return fromList(transfer.files);
  return (await Promise.all(entries.map(fromEntry))).flat();
}

async function pathsNamedBy(gltf: File): Promise<string[]> {
  type Parts = { uri?: string }[] | undefined;
  try {
    const { buffers, images } = JSON.parse(await gltf.text()) as { buffers: Parts; images: Parts };
    return [...(buffers ?? []), ...(images ?? [])]
      .flatMap(({ uri }) => (uri === undefined || uri.startsWith("data:") ? [] : [uri]))
      .map((uri) => decodeURIComponent(uri).replace(/^\.\//, ""));
  } catch {
    return []; // The server says what is wrong with the file.
  }
}

/** Loose files lose their folders, so each goes where a glTF file among them looks for it. */
export async function withSideFilesInPlace(all: Dropped[]): Promise<Dropped[]> {
  const loose = all.filter(({ path }) => /^[^/]+\.gltf$/i.test(path));
  const named = (await Promise.all(loose.map(({ file }) => pathsNamedBy(file)))).flat();
  const inFolder = named.filter((path) => path.split("/").every((part) => !/^\.*$/.test(part)));
  return all.map(({ path, file }) => ({
    path: inFolder.find((wanted) => wanted.endsWith(`/${path}`)) ?? path,
    file,
  }));
}
