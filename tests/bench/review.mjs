// A review of real code: false and unprovable claims of each kind, on lines that are spread over the project.

/** A line's pattern, and what a reviewer might say of it. */
const CLAIMS = [
  [/^\s+\w.* \/\/? ([a-z_.]+)(?![\w(.[])/, (name) => `Division by zero when \`${name}\` is 0.`],
  [/^\s+return (?!self)([a-z_]+)\.\w+$/, (name) => `\`${name}\` may be None here, which raises AttributeError.`],
  [/^\s+\w+ = ([a-z_]+\["\w+"\])$/, (code) => `\`${code}\` raises KeyError if the key is missing.`],
  [/^\s+\w+ = ([a-z_]+\[-?\d\])$/, (code) => `\`${code}\` raises IndexError when it is empty.`],
  [/^\s+cursor\.execute\((\w+)[,)]/, (name) => `SQL injection: \`${name}\` is built from user input.`],
  [/^\s+raise (Improperly\w+|Validation\w+)\(/, (name) => `\`${name}\` is not imported.`],
  [/^\s+return self\.(_[a-z]\w+)\(/, (name) => `The method \`self.${name}\` does not exist.`],
  [/^def (_\w+)\(/, (name) => `\`${name}\` is never called.`],
  [/^\s+\w+ = (?!getattr)([a-z_]+)\(\w+, \w+\)$/, (name) => `Too many arguments for \`${name}\`.`],
  [/^\s+(self\.\w+) \+= /, (name) => `Two threads can update \`${name}\` at once.`],
];

/** `files` maps path to text. */
export function reviewOf(files, count) {
  const lines = Object.entries(files)
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .flatMap(([path, text]) => text.split("\n").map((code, index) => ({ path, line: index + 1, code })));
  return CLAIMS.flatMap(([pattern, message]) => {
    const places = lines.filter(({ code }) => pattern.test(code));
    const wanted = count / CLAIMS.length;
    return Array.from({ length: wanted }, (_, index) => {
      const { path, line, code } = places[Math.floor((index * places.length) / wanted)];
      return { path, line, message: message(code.match(pattern)[1]), quote: index % 2 ? code.trim() : undefined };
    });
  });
}
