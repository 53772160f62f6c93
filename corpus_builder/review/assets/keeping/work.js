// One annotator's work on this page, and its copy in the browser's storage.
//
// The work is a set of named entries, which are stored apart so that two tabs never overwrite each other's.
//   {log, unseen}       is named by an item's index. It holds the decisions that were made here on that item and,
//                       if a saved one has been undone, those that only the files need.
//   {log, lines, title} is named "load-…", and holds what one Load brought: decisions, and lines about other pairs.
// An entry is never changed in place, so a step of the history only has to hold the entry that it replaced.

const STORAGE_FORMAT = "3";
const NO_ENTRY = { log: [] };

/** A short hash of the page's path. Copies of one page keep their work apart, as they may be two people's. */
const PATH_HASH = [...location.pathname]
  .reduce((hash, character) => Math.imul(hash ^ character.codePointAt(0), 0x01000193) >>> 0, 0x811c9dc5)
  .toString(16);
const PAGE_PREFIX = `${STORAGE_FORMAT}:${PAGE.key}:${PATH_HASH}:`;
const prefixOf = (annotator) => `${PAGE_PREFIX}${encodeURIComponent(annotator)}:`;
const annotatorOfKey = (key) => decodeURIComponent(key.split(":")[3]);

const isLoad = (name) => name.startsWith("load-");
const decisionsIn = ({ log, unseen = [] }) => [...log, ...unseen];
const unsavedIn = (entry) => decisionsIn(entry).filter(({ saved }) => !saved);
const isFilled = (entry) => decisionsIn(entry).length > 0 || entry.lines?.length > 0;

/** Tell whether a decision can still be dropped or changed, because it was made here and no file has it. */
const isDraft = ({ own, saved }) => own && !saved;

const work = {
  /** The name in the top bar, or "". */
  annotator: "",
  entries: new Map(),
  /** Whether any entry comes from before the page was opened, or from another tab. */
  inherited: false,
  /** Caches: the loaded decisions and the outcome, by item. */
  loaded: undefined,
  outcomes: new Map(),

  /** Turn to the work that is stored under an annotator's name. */
  open(annotator) {
    Object.assign(this, { annotator, entries: new Map(), inherited: false, loaded: undefined, outcomes: new Map() });
    this.refresh();
  },

  entry(name) {
    return this.entries.get(name) ?? NO_ENTRY;
  },

  /** Return [name, entry] for each entry that holds something. */
  filledEntries() {
    return [...this.entries].filter(([, entry]) => isFilled(entry));
  },

  loads() {
    return [...this.entries].filter(([name, entry]) => isLoad(name) && isFilled(entry));
  },

  logOf(item) {
    return this.entry(String(item.index)).log;
  },

  loadedOn(item) {
    this.loaded ??= Map.groupBy(
      this.loads().flatMap(([, { log }]) => log),
      (decision) => pairOf(decision).item,
    );
    return this.loaded.get(item) ?? [];
  },

  /** Return all the decisions in an item's entry, seen or not. */
  madeOn(item) {
    return decisionsIn(this.entry(String(item.index)));
  },

  /** Return the decisions that the page shows on an item, or those that it would have with another `log`. */
  decisionsOn(item, log = this.logOf(item)) {
    return [...item.earlier, ...log, ...this.loadedOn(item)];
  },

  outcome(item) {
    if (!this.outcomes.has(item)) this.outcomes.set(item, outcomeOf(item, this.decisionsOn(item)));
    return this.outcomes.get(item);
  },

  /** Count the items that have a decision which no file holds. */
  unsavedCount() {
    const unsaved = [...this.entries.values()].flatMap(unsavedIn);
    return new Set(unsaved.map((decision) => pairOf(decision).item)).size;
  },

  /** Set an entry and store it. */
  write(name, entry) {
    this.hold(name, { ...entry, time: Date.now() });
    storage.write(prefixOf(this.annotator) + name, this.entry(name));
  },

  hold(name, entry) {
    this.entries.set(name, entry);
    if (isLoad(name)) Object.assign(this, { loaded: undefined, outcomes: new Map() });
    else this.outcomes.delete(ITEMS[name]);
  },

  /** Take in the stored entries that are newer, all or only those with these keys. Return the names that changed. */
  refresh(keys) {
    const [prefix, changed] = [prefixOf(this.annotator), []];
    const contentOf = ({ log, unseen, lines }) => JSON.stringify([log, unseen, lines]);
    if (!keys) storage.retry(PAGE_PREFIX);
    for (const key of (keys ?? storage.keys()).filter((stored) => stored.startsWith(prefix))) {
      const [name, entry] = [key.slice(prefix.length), storage.read(key)];
      const held = this.entry(name);
      if (!attempt(() => decisionsIn(entry).every(isDecision)) || entry.time < held.time) continue;
      if (contentOf(entry) === contentOf(held)) continue;
      this.hold(name, entry);
      this.inherited = true;
      changed.push(name);
    }
    return changed;
  },
};
