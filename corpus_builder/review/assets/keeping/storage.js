// The browser's storage, shared by all review pages. Values are JSON, and keys are relative to STORAGE_ROOT.

const STORAGE_ROOT = "corpus-builder-review:";
const STORAGE_AREAS = ["localStorage", "sessionStorage"];

const storage = {
  /** The entries that localStorage has refused, by key. They would be lost with the tab. */
  atRisk: new Map(),
  /** The function to call, once, when localStorage is first found full. */
  makeRoom: undefined,

  /** Return the newest copy of an entry, going by its `time`. */
  read(key) {
    const copies = present([this.atRisk.get(key), STORAGE_AREAS.map((area) => this.recall(key, area))]);
    return copies.sort((a, b) => b.time - a.time)[0];
  },

  /** Store an entry. If localStorage has no room, use sessionStorage, which still survives a reload. */
  write(key, entry) {
    const text = JSON.stringify(entry);
    try {
      localStorage.setItem(STORAGE_ROOT + key, text);
      this.atRisk.delete(key);
      attempt(() => sessionStorage.removeItem(STORAGE_ROOT + key));
    } catch {
      this.atRisk.set(key, entry);
      attempt(() => sessionStorage.setItem(STORAGE_ROOT + key, text));
      const { makeRoom } = this;
      if (!makeRoom) return;
      this.makeRoom = undefined;
      attempt(makeRoom);
      this.write(key, entry);
    }
  },

  /** Write again the entries under a prefix that did not fit, since there may be room now. */
  retry(prefix) {
    for (const key of this.keys(prefix, ["sessionStorage"])) this.write(key, this.read(key));
  },

  remove(key) {
    localStorage.removeItem(STORAGE_ROOT + key);
  },

  /** Store a convenience, such as the open pair, which is no loss if there is no room. */
  remember(key, value, area = "localStorage") {
    attempt(() => window[area].setItem(STORAGE_ROOT + key, JSON.stringify(value)));
  },

  recall(key, area = "localStorage") {
    return attempt(() => JSON.parse(window[area].getItem(STORAGE_ROOT + key))) ?? undefined;
  },

  keys(prefix = "", areas = STORAGE_AREAS) {
    const stored = areas
      .flatMap((area) => attempt(() => Object.keys(window[area])) ?? [])
      .filter((key) => key.startsWith(STORAGE_ROOT))
      .map((key) => key.slice(STORAGE_ROOT.length));
    return distinct([...stored, ...this.atRisk.keys()]).filter((key) => key.startsWith(prefix));
  },

  /** Call back with the key of each value that another tab writes. */
  watch(callback) {
    addEventListener("storage", ({ key }) => {
      if (key?.startsWith(STORAGE_ROOT)) callback(key.slice(STORAGE_ROOT.length));
    });
  },
};
