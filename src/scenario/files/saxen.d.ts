/** The part of saxen that Daybook uses. The package comes with no types. */
declare module 'saxen' {
  export function decode(text: string): string;

  export class Parser {
    on(
      event: 'openTag',
      handle: (name: string, attributes: () => Record<string, string> | false) => void,
    ): this;
    on(event: 'closeTag' | 'text' | 'cdata', handle: (text: string) => void): this;
    /** This and `end` throw if the XML is not well formed. */
    write(xml: string): this;
    end(): void;
  }
}
