// Elements and messages. Text only ever becomes text nodes.

const byId = (id) => document.getElementById(id);
const formatCount = (count) => count.toLocaleString("en");
const formatScore = (score) => score?.toFixed(2) ?? "";
const formatTime = (time) => new Date(time).toLocaleString("sv");

/** The result of `action`, or undefined if the browser refuses it or its input is damaged. */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...present(children));
  return node;
}

const fill = (id, ...children) => byId(id).replaceChildren(...present(children));

/** Laying out text again is the main cost of a click in a long article, so unchanged parts stay. */
function replaceIfChanged(node, ...children) {
  const fresh = node.cloneNode();
  fresh.append(...present(children));
  if (!fresh.isEqualNode(node)) node.replaceWith(fresh);
}

const bilingual = ([english, japanese]) => [`${english} `, element("span", { lang: "ja" }, japanese)];
const button = (names, onclick, className = "") => element("button", { onclick, className }, bilingual(names));

/** Show a message, and perhaps an offer of [names, function], until it is closed or replaced. */
function notify(message, offer, bar = "notice") {
  const close = () => (byId(bar).hidden = true);
  fill(
    bar,
    element("span", {}, bilingual(message)),
    offer && button(offer[0], () => (close(), offer[1]())),
    button(["Close", "閉じる"], close),
  );
  byId(bar).hidden = false;
}
