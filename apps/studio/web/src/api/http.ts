import { unpack } from "../../../../../bindings/js/src/packet";
import { Refusal, type BackEnd } from "./back_end";

async function post(path: string, body: BodyInit, type: string): Promise<unknown> {
  const response = await fetch(`api/${path}`, {
    method: "POST",
    headers: { "Content-Type": type },
    body,
  }).catch(() => {
    throw new Error("The studio does not answer. Is “understudy studio” still running?");
  });
  if (response.ok) return unpack(await response.arrayBuffer());
  throw new (response.status === 422 ? Refusal : Error)(await response.text());
}

export const overHttp: BackEnd = {
  ask: (route, request) => post(route, JSON.stringify(request), "application/json"),
  upload: (drop, name, file) =>
    post(`upload?drop=${drop}&name=${encodeURIComponent(name)}`, file, "application/octet-stream"),
};
