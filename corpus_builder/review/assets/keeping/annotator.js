// Who is deciding. Each name has work of its own, so two people can share a page and stay independent.

const NAMES_KEY = "names";
const TAB_NAME_KEY = `name:${PAGE.key}:${PATH_HASH}`;

/** Return the names that were used in this browser as {page, path, name}, oldest first. */
const usedNames = () => attempt(() => storage.recall(NAMES_KEY).filter(({ name }) => typeof name === "string")) ?? [];
const isOfThisPage = ({ page, path }) => page === PAGE.key && path === PATH_HASH;
const namesIn = (uses) => distinct(present(uses.map(({ name }) => name)));

function rememberName(name) {
  const others = usedNames().filter((use) => !(isOfThisPage(use) && use.name === name));
  storage.remember(TAB_NAME_KEY, name, "sessionStorage");
  storage.remember(NAMES_KEY, [...others, { page: PAGE.key, path: PATH_HASH, name }]);
}

function openWorkOf(name) {
  byId("annotator").value = name;
  work.open(name);
  fill("who");
  closeNotice();
}

/**
 * Open the work under the name that this tab, this page or `--annotator` last gave.
 *
 * A new page takes the name from the earlier pages at its path, if they had only one, and says so.
 * Any other name that the browser knows may be a colleague's, so it is only offered.
 */
function openFirstWork(onChange) {
  const uses = usedNames();
  const given = storage.recall(TAB_NAME_KEY, "sessionStorage") ?? uses.findLast(isOfThisPage)?.name ?? PAGE.annotator;
  const atThisPath = namesIn(uses.filter(({ path }) => path === PATH_HASH));
  const name = given ?? (atThisPath.length === 1 ? atThisPath[0] : "");
  openWorkOf(name);
  if (name) rememberName(name);
  if (name && !given) {
    const english = `You are deciding as ${name}. If that is not you, change the name first.`;
    fill("who", banner([english, `${name} さんとして記録します。別の方は、先に名前を変えてください。`]));
  } else if (!name && namesIn(uses).length) {
    const offers = namesIn(uses).map((known) => ({ names: ["", "", known], act: () => changeName(known, onChange) }));
    fill("who", banner(["Choose your name, or type it above.", "名前を選ぶか、上の欄に入力してください。"], ...offers));
  }
}

/** Move the entries that are stored under another name into the open work, and sign their drafts. */
function claimWork(owner) {
  const prefix = prefixOf(owner);
  for (const key of storage.keys(prefix)) {
    const [name, entry] = [key.slice(prefix.length), storage.read(key)];
    if (!isFilled(entry)) continue;
    const [log, unseen] = ["log", "unseen"].map((part) => present([work.entry(name)[part], entry[part]]));
    work.write(name, isLoad(name) ? entry : { log, unseen });
    if (!isLoad(name)) setLog(ITEMS[name], log);
    storage.write(key, { ...NO_ENTRY, time: Date.now() });
  }
}

/**
 * Turn to the work of a name that has just been typed, and call `onChange`.
 *
 * What was decided in this sitting without a name, and not yet saved, goes with the name. Any other work may be
 * somebody else's, so it stays under its own name unless the annotator claims it.
 */
function changeName(name, onChange) {
  const [owner, entries] = [work.annotator, work.filledEntries()];
  if (name === owner) return;
  const anySaved = entries.some(([, entry]) => decisionsIn(entry).some(({ own, saved }) => own && saved));
  const sameSitting = !owner && !work.inherited && !anySaved;
  openWorkOf(name);
  const signs = sameSitting && !work.filledEntries().length;
  if (signs) claimWork(owner);
  else steps.clear();
  rememberName(name);
  offerStrandedWork(onChange);
  if (entries.length && !signs) {
    const claim = () => {
      claimWork(owner);
      steps.clear();
      work.inherited = true;
      offerStrandedWork(onChange);
      onChange();
    };
    const message = owner
      ? [`The decisions by ${owner} are kept under that name.`, `${owner} さんの判断は、その名前で残っています。`]
      : ["The decisions that were made without a name are kept apart.", "名前なしの判断は、別に残っています。"];
    fill("recovery", banner(message, { names: ["They are mine", "自分の判断として続ける"], act: claim }));
  }
  onChange();
}

/** Take the name that was typed in another tab of this page, if this tab has neither a name nor any work. */
function followOtherTabsName(onChange) {
  const name = usedNames().findLast(isOfThisPage)?.name;
  const idle = !work.annotator && !byId("annotator").value && !work.filledEntries().length;
  if (name && idle) changeName(name, onChange);
}
