// What Enter and Tab do to Python source. Each returns the range to replace, and the text to put there.

const INDENT = "    ";
const lineStart = (source, at) => source.slice(0, at).lastIndexOf("\n") + 1;

export function newLine(source, start, end) {
  const line = source.slice(lineStart(source, start), start);
  return { start, end, text: `\n${line.match(/^\s*/)[0]}${line.trimEnd().endsWith(":") ? INDENT : ""}` };
}

export function indent(source, start, end, outwards) {
  if (start === end && !outwards) return { start, end, text: INDENT };
  const first = lineStart(source, start);
  const last = outwards ? Math.max(end, first + source.slice(first).match(/^ */)[0].length) : end;
  const lines = source.slice(first, last);
  const text = outwards ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
  return { start: first, end: last, text };
}
