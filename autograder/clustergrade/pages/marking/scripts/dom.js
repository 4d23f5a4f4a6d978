// Updating the page in place. A control that is replaced under a held button loses the click.

export const $ = (id) => document.getElementById(id);

export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

/** Show the text, or hide the element if there is none. */
export function setNotice(element, text) {
  setText(element, text);
  element.hidden = !text;
}

/** Give `parent` a child for each value, copied from its template, and keep those that it has. */
export function fill(parent, values, update) {
  const template = $(`${parent.id}-template`).content.firstElementChild;
  while (parent.children.length < values.length) parent.append(template.cloneNode(true));
  while (parent.children.length > values.length) parent.lastElementChild.remove();
  values.forEach((value, index) => update(parent.children[index], value, index));
}
