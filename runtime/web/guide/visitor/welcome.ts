/** The welcome screen, the choice of language, and the mark that says "Ready offline". */
import type { Readiness } from "../offline/updates.js";
import { guide } from "../shared/content.js";
import { byId, fill, make, setText } from "../shared/elements.js";
import { currentLanguage, show, showParagraphs, translated, word } from "../shared/language.js";

let readiness: Readiness | undefined;

export function showWelcome(): void {
  if (guide.logo) {
    const [width, height] = guide.logo.size;
    Object.assign(byId("logo"), { width, height, src: guide.logo.file, hidden: false });
  }
  show(byId("name"), translated(guide.name));
  showParagraphs(byId("welcome-text"), translated(guide.welcome));
  byId<HTMLSelectElement>("language").value = currentLanguage();
  show(byId("language-name"), { value: nameOf(currentLanguage()), lang: currentLanguage() });
  if (readiness) showReadiness(readiness);
}

export function offerLanguages(onChoice: (tag: string) => void): void {
  const select = byId<HTMLSelectElement>("language");
  const options = guide.languages.map(({ tag }) =>
    make("option", { value: tag, lang: tag }, nameOf(tag)),
  );
  fill(select, options);
  select.onchange = () => onChoice(select.value);
  byId("language-tab").hidden = options.length < 2;
}

export function showReadiness(now: Readiness): void {
  readiness = now;
  const share = now.share === undefined ? "" : ` ${Math.floor(now.share * 100)}%`;
  for (const mark of document.querySelectorAll<HTMLElement>(".offline")) {
    mark.dataset.state = now.state;
    setText(mark, word(now.state) + share);
  }
}

/** In that language itself. */
function nameOf(tag: string): string {
  const name = new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag;
  return name[0].toLocaleUpperCase(tag) + name.slice(1);
}
