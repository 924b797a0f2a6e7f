// Lets Node follow imports between features. A browser sees all of their static folders as one.
import { existsSync, readdirSync } from "node:fs";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread) register(import.meta.url);

const root = new URL("../../", import.meta.url);
const folders = ["games", "bots", "tournaments", "sgtmajor"].flatMap((app) =>
  readdirSync(new URL(app, root)).map((feature) => new URL(`${app}/${feature}/static/`, root)),
);

export function resolve(specifier, context, next) {
  const path = specifier.startsWith(".") && new URL(specifier, context.parentURL).href.split("/static/")[1];
  const found = path && folders.map((folder) => new URL(path, folder)).find(existsSync);
  return next(found ? found.href : specifier, context);
}
