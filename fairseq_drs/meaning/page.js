"use strict";
// Choosing an entity marks it throughout its document, and lists its mentions and events.
let current = null;

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

function linkTo(target, shown) {
  const link = element("button", shown);
  link.addEventListener("click", () => target.scrollIntoView({ block: "center" }));
  return link;
}

function choose(article, entity) {
  const panel = document.getElementById("chosen");
  for (const each of document.querySelectorAll(".chosen")) each.classList.remove("chosen");
  const again = current && current.article === article && current.entity === entity;
  current = article && !again ? { article, entity } : null;
  panel.hidden = !current;
  if (!current) return;
  const own = [...article.querySelectorAll(`[data-entity="${entity}"]`)];
  for (const each of own) each.classList.add("chosen");
  const mentions = own.filter((each) => each.matches(".mention"));
  const events = new Set(own.map((each) => each.closest("li")).filter(Boolean));
  const close = element("button", "close");
  close.addEventListener("click", () => choose(null));
  const links = mentions.flatMap((each) => [" ", linkTo(each, each.textContent)]);
  panel.replaceChildren(
    close,
    element("b", mentions.length ? mentions[0].title : own[0].textContent),
    element("p", element("small", "mentions"), ...links),
    element("ul", ...[...events].map((each) => each.cloneNode(true))),
  );
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-entity]");
  if (target) choose(target.closest("article") || current.article, target.dataset.entity);
});
document.addEventListener("keydown", (event) => event.key === "Escape" && choose(null));
