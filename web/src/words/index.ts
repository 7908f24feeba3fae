// The reader's language, and the page's words in it.
import { en } from "./en.js";
import { zh } from "./zh.js";

const WORDS = { en, zh };
const REMEMBERED = "sampan-locale";

export type Locale = keyof typeof WORDS;

function remembered(): string | null {
  try {
    return localStorage.getItem(REMEMBERED);
  } catch {
    return null;
  }
}

const asked = new URLSearchParams(location.search).get("lang");

export let locale: Locale = /^zh\b/i.test(asked ?? remembered() ?? navigator.language)
  ? "zh"
  : "en";
export let t = WORDS[locale];

export function setLocale(chosen: Locale): void {
  [locale, t] = [chosen, WORDS[chosen]];
  const address = new URL(location.href);
  try {
    localStorage.setItem(REMEMBERED, chosen);
    address.searchParams.delete("lang");
  } catch {
    // With storage blocked, only the address can carry the choice past a reload.
    address.searchParams.set("lang", chosen);
  }
  history.replaceState(null, "", address);
}
