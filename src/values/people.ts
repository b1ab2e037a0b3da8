/**
 * Whether two spellings name one person, so that a capital letter or an invisible character does not make a maker
 * into a checker. Names are never compared in SQL, where the result would depend on the database's locale.
 */
export function isSamePerson(a: string | null, b: string): boolean {
  return a !== null && (a === b || plainSpelling(a) === plainSpelling(b));
}

/** U+2800 is the blank cell of Braille. The turn through capitals joins such pairs as ß and ss. */
function plainSpelling(name: string): string {
  return name
    .normalize('NFKC')
    .replaceAll(/[\p{Default_Ignorable_Code_Point}\p{Format}]/gu, '')
    .toLowerCase()
    .toUpperCase()
    .normalize('NFKC')
    .replaceAll(/[\s\u2800]+/g, ' ')
    .trim();
}
