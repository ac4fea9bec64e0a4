/** Finding words however they are typed: case, accents and punctuation are slow on a phone. */

/** Letters that Unicode does not take apart, and those that Arabic writers use for each other. */
// prettier-ignore
const PLAIN: Record<string, string> = {
  Æ: "AE", Œ: "OE", Ø: "O", Ł: "L", Đ: "D", Ð: "D", Þ: "TH", Ħ: "H", ẞ: "SS", ة: "ه", ى: "ي",
};
/** How German and the Nordic languages write these where a keyboard lacks them. */
const SPELLED_OUT: Record<string, string> = { Ä: "AE", Ö: "OE", Ü: "UE", Ø: "OE", Å: "AA" };
const KATAKANA_OFFSET = 0x60;

/** What `matcher` looks in. Punctuation is dropped, so "saintdenis" finds Saint-Denis too. */
export function searchable(text: string): string {
  return [...spellings(text)].join(" ").replace(/[^\p{L}\p{M}\p{N}\s]/gu, "");
}

/** Each word that was typed must occur, in any order. Undefined if none was typed. */
export function matcher(typed: string): ((text: string) => boolean) | undefined {
  const words = typed.match(/[\p{L}\p{M}\p{N}]+/gu)?.map((word) => [...spellings(word)]);
  return words && ((text) => words.every((ways) => ways.some((way) => text.includes(way))));
}

function spellings(text: string): Set<string> {
  const upper = text.normalize("NFKC").toUpperCase();
  return new Set([upper, replaced(upper, SPELLED_OUT)].map(plain));
}

function plain(text: string): string {
  return replaced(text.normalize("NFD"), PLAIN)
    .replace(/[\p{Mn}\p{Lm}]/gu, "")
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - KATAKANA_OFFSET));
}

function replaced(text: string, letters: Record<string, string>): string {
  return text.replace(/\P{ASCII}/gu, (letter) => letters[letter] ?? letter);
}
