// Helpers that build elements and show messages. Text only ever becomes text nodes, never markup.

const byId = (id) => document.getElementById(id);
const formatCount = (count) => count.toLocaleString("en");
const formatScore = (score) => score?.toFixed(2) ?? "";
const formatTime = (time) => new Date(time).toLocaleString("sv");
const distinct = (values) => [...new Set(values)];
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Return the result of `action`, or undefined if the browser refuses it or its input is damaged. */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Flatten nested lists, and drop the `false` and `undefined` that conditions leave in them. */
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...present(children));
  return node;
}

/** Replace the children of the element that has this id. */
const fill = (id, ...children) => byId(id).replaceChildren(...present(children));

/** Replace a node's children only if they differ. Laying out text again is the main cost of a click. */
function replaceIfChanged(node, ...children) {
  const fresh = node.cloneNode();
  fresh.append(...present(children));
  if (!fresh.isEqualNode(node)) node.replaceWith(fresh);
}

/** Return the nodes of a text in both languages. The English can be hidden, so a sign or count that leads both is apart. */
function bilingual([english, japanese, lead]) {
  return [lead && `${lead} `, element("span", { lang: "en" }, `${english} `), element("span", { lang: "ja" }, japanese)];
}

const button = (names, onclick) => element("button", { onclick }, bilingual(names));

/** Return a message with a Close button, and a button for each offer of {names, act}. Any button removes it. */
function banner(message, ...offers) {
  const node = element("p", { className: "banner" }, element("span", {}, bilingual(message)));
  for (const { names, act } of [...offers, { names: ["Close", "閉じる"] }]) {
    const press = () => {
      node.remove();
      act?.();
    };
    node.append(button(names, press));
  }
  return node;
}

/** Show a message about the last action, until it is closed or the pair or the decisions change. */
const notify = (message, ...offers) => fill("notice", banner(message, ...offers));
const closeNotice = () => fill("notice");
