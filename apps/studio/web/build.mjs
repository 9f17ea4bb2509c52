// Bundles the page, and writes it as a C++ source for the server: node build.mjs OUTPUT.cpp
import { writeFileSync } from "node:fs";
import { extname } from "node:path";

import { pageFiles } from "./bundle.mjs";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

/** Arrays of numbers, as MSVC limits the length of a string. */
function asSource(files) {
  const arrays = files.map(([, bytes], index) => {
    const lines = bytes.join(",").replace(/(\d+,){64}/g, "$&\n");
    return `const unsigned char kBytes${index}[] = {${lines}};`;
  });
  const entries = files.map(
    ([name, bytes], index) =>
      `{"${name}", "${TYPES[extname(name)]}", {reinterpret_cast<const char*>(kBytes${index}), ${bytes.length}}},`,
  );
  return `// Written by apps/studio/web/build.mjs.
#include "page_files.h"
namespace understudy::studio {
${arrays.join("\n")}
std::span<const PageFile> page_files() {
  static const PageFile files[] = {${entries.join("\n")}};
  return files;
}
}
`;
}

writeFileSync(process.argv[2], asSource([...(await pageFiles())]));
