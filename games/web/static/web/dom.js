// Building and updating the page. Strings always become text nodes, never markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return node;
}

export const el = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const classes = (...names) => names.filter(Boolean).join(" ");

/** Return a value that the template embedded with `json_script`. */
export const embedded = (id) => JSON.parse(document.getElementById(id).textContent);

/** Listen on the document, so that elements added later are heard too. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

let toastTimer;

export function toast(text) {
  const box = document.getElementById("toast");
  box.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.replaceChildren(), 4000);
}

// `node.id` cannot be used, since on a form it may be a field named "id".
const keyOf = (node) => node.getAttribute?.("id") ?? node.dataset?.key;

/** Make `target`'s children match `wanted` by changing only what differs, so focus and scrolling survive. */
export function morph(target, ...wanted) {
  const nodes = [...el("div", {}, wanted).childNodes];
  const keys = new Set(nodes.map(keyOf));
  const keyed = new Map();
  for (const child of [...target.children].filter(keyOf)) {
    if (keys.has(keyOf(child))) keyed.set(keyOf(child), child);
    else child.remove();
  }
  let cursor = target.firstChild;
  for (const node of nodes) {
    const twin = keyOf(node) ? keyed.get(keyOf(node)) : cursor && !keyOf(cursor) && cursor;
    if (twin && twin.nodeName === node.nodeName) {
      cursor = removeUnkeyed(cursor, twin);
      if (twin === cursor) cursor = cursor.nextSibling;
      else target.insertBefore(twin, cursor);
      update(twin, node);
    } else {
      target.insertBefore(node, cursor);
    }
  }
  while (cursor) cursor = removeAndAdvance(cursor);
}

function removeAndAdvance(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

// Moving an element would take its focus, so the nodes before it are removed instead.
function removeUnkeyed(cursor, until) {
  while (cursor && cursor !== until && !keyOf(cursor)) cursor = removeAndAdvance(cursor);
  return cursor;
}

function update(node, wanted) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return;
  }
  // Leave the element alone if a script fills it (`data-keep`) or drafts.js is holding it (`data-held`).
  if (node.hasAttribute("data-keep") || node.hasAttribute("data-held")) return;
  const isSetByVisitor = (name) => name === "open";
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && !isSetByVisitor(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value && !isSetByVisitor(name)) node.setAttribute(name, value);
  }
  morph(node, [...wanted.childNodes]);
}
