// The browser's storage. Each item has its own entry, so two tabs never overwrite each other's items.
// What localStorage has no room for goes to sessionStorage, which still survives a reload.

const STORAGE_ROOT = "corpus-builder-review:";
const STORAGE_PREFIX = `${STORAGE_ROOT}2:${PAGE.key}:`;

const storage = {
  /** Names whose newest value is not in localStorage, and would go with the tab. */
  atRisk: new Set(),
  /** Called once, when localStorage is first found full. */
  makeRoom: undefined,

  read(name, prefix = STORAGE_PREFIX) {
    const [lasting, overflow] = ["localStorage", "sessionStorage"].map((area) =>
      attempt(() => JSON.parse(window[area].getItem(prefix + name))),
    );
    return overflow && !(lasting?.time > overflow.time) ? overflow : lasting;
  },

  write(name, value) {
    const [key, text] = [STORAGE_PREFIX + name, JSON.stringify(value)];
    try {
      localStorage.setItem(key, text);
      this.atRisk.delete(name);
      attempt(() => sessionStorage.removeItem(key));
    } catch {
      this.atRisk.add(name);
      attempt(() => sessionStorage.setItem(key, text));
      const { makeRoom } = this;
      this.makeRoom = undefined;
      if (makeRoom) (attempt(makeRoom), this.write(name, value));
    }
  },

  /** For what is a convenience, and no loss if there is no room. */
  remember(name, value) {
    attempt(() => localStorage.setItem(STORAGE_PREFIX + name, JSON.stringify(value)));
  },

  /** The entries in one area, of every review page, as {prefix, name}. */
  list(area) {
    return (attempt(() => Object.keys(window[area])) ?? [])
      .filter((key) => key.startsWith(STORAGE_ROOT))
      .map((key) => key.match(/^(?<prefix>.*:)(?<name>.*)$/).groups);
  },

  /** This page's names. What had overflowed is written again, since there may be room now. */
  names() {
    const inArea = (area) => this.list(area).flatMap(({ prefix, name }) => (prefix === STORAGE_PREFIX ? name : []));
    for (const name of inArea("sessionStorage")) this.write(name, this.read(name));
    return [...inArea("localStorage"), ...inArea("sessionStorage")];
  },

  /** Call back with the name of each entry that another tab writes. */
  watch(callback) {
    addEventListener("storage", ({ key }) => {
      if (key?.startsWith(STORAGE_PREFIX)) callback(key.slice(STORAGE_PREFIX.length));
    });
  },
};
