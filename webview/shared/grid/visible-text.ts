export interface TextPiece {
  text: string;
  /** A sign that stands for a character which would not be seen. */
  isSign: boolean;
}

const SIGNS: Record<string, string> = { ' ': '·', '\t': '→', '\n': '↵', '\r': '␍', '\u00a0': '⍽' };

// Spaces at either end, and anywhere: controls, line separators, and marks that have no width or reorder their line.
// The joiners U+200C and U+200D are left alone, since emoji and several scripts are written with them.
const UNSEEN = /(^ +|(?<! ) +$|[\p{Cc}\u00a0\u00ad\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]+)/u;

/** Splits a value so that two values which differ also look different. */
export function visibleText(value: string): TextPiece[] {
  return value
    .split(UNSEEN)
    .map((text, index) => (index % 2 === 0 ? { text, isSign: false } : { text: signsFor(text), isSign: true }))
    .filter(({ text }) => text !== '');
}

function signsFor(characters: string): string {
  return characters.replace(/./gs, (character) => {
    return SIGNS[character] ?? `‹${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`;
  });
}
