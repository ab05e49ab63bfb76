// Asks the compilers of Vue, Svelte and Astro where a component's scripts are, for javascript.js.
import path from "node:path";
import { parse as astro } from "@astrojs/compiler/sync";
import { parse as vue } from "@vue/compiler-sfc";
import { parse as svelte } from "svelte/compiler";

const isScript = (node) => node.type === "frontmatter" || node.name === "script";
const astroScripts = (node) => (isScript(node) ? [node.value ?? node.children[0]?.value] : (node.children ?? []).flatMap(astroScripts));
const scripts = {
  ".vue": (text) => [vue(text).descriptor].flatMap((d) => [d.script?.content, d.scriptSetup?.content]),
  ".svelte": (text) => [svelte(text, { modern: true })].flatMap((d) => [d.module, d.instance]).map((s) => s && text.slice(s.content.start, s.content.end)),
  ".astro": (text) => astroScripts(astro(text).ast),
};

// onlyScripts returns the text with blanks in place of all but its scripts.
export function onlyScripts(file, text) {
  let kept = text.replace(/[^\n]/g, " ");
  for (const script of scripts[path.extname(file)](text).filter(Boolean)) {
    const at = text.indexOf(script);
    kept = kept.slice(0, at) + script + kept.slice(at + script.length);
  }
  return kept;
}
