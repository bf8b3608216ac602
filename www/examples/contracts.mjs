import { folder } from "./folder.mjs";
import { IMPACT } from "./impact.mjs";

export const CONTRACTS = [
  {
    id: "generated",
    name: "A generated contract",
    hint: "The code has moved on. Mend it, edit the contract, or write the contract again from the code.",
    open: "billing/tax.py",
    contract: "billing/INTERFACE.md",
    after: { ...folder("change/before", "billing/"), ...folder("contract") },
    faults: IMPACT[0].faults.filter(({ path }) => path.startsWith("billing/")),
  },
  {
    id: "handwritten",
    name: "A contract written by hand",
    hint: "A document that people wrote is held to what it states, and its prose is left alone.",
    open: "store/cache.py",
    contract: "store/INTERFACE.md",
    after: {
      "store/__init__.py": "",
      "store/cache.py": `_items: dict[str, bytes] = {}


def put(key: str, value: bytes, ttl: int = 60) -> None:
    _items[key] = value


def get(key: str) -> bytes | None:
    return _items.get(key)
`,
      "store/INTERFACE.md": `# store.cache

Values live for a minute unless you say otherwise.

- \`put(key: str, value: bytes, ttl: int = 60) -> None\` stores a value.
- \`get(key: str) -> bytes | None\` returns it, if it is still there.
`,
    },
    faults: [{ label: "Change a default", path: "store/cache.py", sound: "ttl: int = 60", faulty: "ttl: int = 5" }],
  },
];
