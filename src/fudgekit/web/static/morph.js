// Makes an element match new HTML by changing as little as it can, so that focus, selection and scrolling stay put.

const idOf = (node) => node.getAttribute?.("id") ?? null;
const alike = (old, fresh) => old.nodeName === fresh.nodeName && idOf(old) === idOf(fresh);

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name !== "open" && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  // A form that is being filled in keeps its preview, which is asked for again.
  if (!("previewed" in old && old.previewed)) children(old, fresh);
}

function children(parent, fresh) {
  const spare = [...parent.childNodes];
  const pairs = [...fresh.childNodes].map((node) => {
    const index = spare.findIndex((old) => alike(old, node));
    return [index < 0 ? null : spare.splice(index, 1)[0], node];
  });
  for (const old of spare) old.remove();
  const focused = document.activeElement;
  let next = null;
  for (const [old, node] of pairs.reverse()) {
    if (old?.contains(focused)) {
      // Moving it would blur it, so whatever stands in its way moves instead.
      if (next && next.compareDocumentPosition(old) & Node.DOCUMENT_POSITION_FOLLOWING) parent.insertBefore(old, next);
      while (old.nextSibling !== next) parent.insertBefore(old.nextSibling, old);
    } else if (!old || old.nextSibling !== next) {
      parent.insertBefore(old ?? node, next);
    }
    if (old) update(old, node);
    next = old ?? node;
  }
}

export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  children(element, template.content);
}
