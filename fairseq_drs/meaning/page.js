"use strict";
// The data is in the page's JSON elements. Long lists are shown a part at a time.
const SURE = 0.7; // Below this confidence, a participant is marked as doubtful.
const UNCOVERED = -1;
const WRITER = "the writer";
const KINDS = { person: "People", organisation: "Organisations", place: "Places" };
const byId = (id) => document.getElementById(id);
const elementsOf = (kind) => [...document.querySelectorAll(`script.${kind}`)];
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/’/g, "'").toLowerCase();
let articles, names, form, chosen = null;

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return made;
}

const small = (text) => element("small", {}, text);
const isolated = (text) => element("bdi", { dir: "ltr" }, text);
const button = (onclick, className, ...children) => element("button", { onclick, className, type: "button" }, children);

// Shows the first `step` items, and a button for more.
function paged(name, items, step, show) {
  const list = element(name, {});
  let shown = 0;
  const extend = () => {
    const added = items.slice(shown, (shown += step)).map(show);
    list.append(...added);
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    more.hidden = shown >= items.length;
    return added[0];
  };
  const more = button(() => Object.assign(extend(), { tabIndex: -1 }).focus(), "more");
  extend();
  return [list, more];
}

function load() {
  const boxes = elementsOf("boxes");
  articles = elementsOf("article").map((script, number) => {
    const article = { sentences: [], entities: [], events: [], quotes: [], ...JSON.parse(script.text) };
    article.boxes = boxes[number];
    article.entities = article.entities.map(([phrase, concept]) => ({ phrase, concept, article }));
    article.sentences = article.sentences.map((segments, place) => {
      const text = segments.map((segment) => segment[0]).join("");
      return { article, place, segments, text, folded: folded(text), events: [] };
    });
    for (const event of article.events) article.sentences[event.sentence].events.push(event);
    return article;
  });
  names = elementsOf("names").flatMap((script) => JSON.parse(script.text));
  names.sort((one, other) => other.mentions - one.mentions);
  for (const name of names) {
    name.entities = name.members.map(([article, entity]) => articles[article].entities[entity]);
    name.folded = folded([name.name, ...name.spellings].join(" "));
    for (const entity of name.entities) entity.name = name;
  }
  for (const article of articles) {
    for (const event of article.events) {
      const sources = (event.sources || []).map((number) => article.entities[number]);
      event.speakers = sources.map((entity) => entity.name?.name || entity.phrase);
      if (!sources.length) event.speakers = [event.source || (event.status === "reported" ? "somebody" : WRITER)];
      event.day = event.date || article.date || "";
    }
  }
}

// Sentences and events

const verbClass = (event) => (event.status === "asserted" && !event.future ? "verb" : "verb unasserted");
const isChosen = (entity) => chosen !== null && (entity.name || entity) === chosen;

function entityButton(entity, phrase) {
  const made = button(() => choose(entity.name || entity), isChosen(entity) ? "chosen" : "", isolated(phrase));
  return Object.assign(made, { title: entity.concept, entities: [entity] });
}

function eventParts(event, article) {
  const badge = (text, kind = "") => [" ", element("span", { className: `status ${kind}` }, text)];
  const part = (label, content, className = "part") => [" ", element("span", { className }, small(label), " ", content)];
  const about = (label, numbers, phrase) => {
    const entities = (numbers || []).map((number) => article.entities[number]);
    const buttons = entities.map((entity) => [entityButton(entity, entity.phrase), " "]);
    return phrase && part(label, entities.length ? buttons : isolated(phrase));
  };
  return [
    element("b", { className: verbClass(event), title: event.concept }, event.word),
    event.status !== "asserted" && badge(event.status),
    event.negated && event.status !== "negated" && badge("negated"),
    event.future && badge("future", "future"),
    about("according to", event.sources, event.source),
    event.parts.map(([role, , number, phrase, chance]) => {
      const filler = number === null ? element("i", {}, isolated(phrase)) : entityButton(article.entities[number], phrase);
      const isDoubtful = chance !== null && chance < SURE;
      return isDoubtful ? part(role, [filler, " ", small(`${Math.round(100 * chance)}%`)], "part doubtful") : part(role, filler);
    }),
    (event.date || event.time) && part("when", isolated(event.date || event.time)),
    about("where", event.places, event.place),
  ];
}

// Every language of the parser runs from left to right, whatever script a sentence starts in.
function sentenceText({ segments, article }) {
  const spans = segments.map(([text, numbers, event]) => {
    if (!numbers) return text;
    const entities = numbers.map((number) => article.entities[number]);
    const verb = event === UNCOVERED ? "uncovered" : event !== undefined && verbClass(article.events[event]);
    const classes = [entities.length && "mention", entities.some(isChosen) && "chosen", verb];
    const span = element("span", { className: classes.filter(Boolean).join(" "), entities }, text);
    const inner = entities.at(-1);
    return inner ? Object.assign(span, { title: inner.phrase, onclick: () => choose(inner.name || inner) }) : span;
  });
  return element("p", { lang: article.lang, dir: "ltr" }, spans);
}

async function drawBoxes(details, { article, place }) {
  if (details.children.length > 1) return;
  const bytes = Uint8Array.from(atob(JSON.parse(article.boxes.text)), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const picture = (await new Response(unpacked).json())[place];
  details.insertAdjacentHTML("beforeend", picture || "<p>This sentence has no boxes.</p>");
}

function sentenceRow(sentence, events = sentence.events) {
  const details = element("details", { ontoggle: () => drawBoxes(details, sentence) }, element("summary", {}, "boxes"));
  const rows = events.map((event) => element("li", {}, eventParts(event, sentence.article)));
  return element("section", { tabIndex: -1 }, element("div", {}, sentenceText(sentence), details), element("ul", {}, rows));
}

// Articles

const titleOf = (article) => article.sentences[0]?.text.slice(0, 70) || "(no text)";

function heading(article) {
  const labels = [...article.labels, ...(article.date ? [["dated", article.date]] : [])];
  return element("h2", {}, labels.map(([name, value]) => element("span", {}, small(name), " ", isolated(value))));
}

function wholeArticle(article) {
  const rows = article.sentences.map((sentence) => sentenceRow(sentence));
  return element("article", {}, heading(article), rows.length ? rows : element("p", {}, "This text has no parse."));
}

function openArticle(article, place = 0) {
  byId("chosen").close();
  const shown = wholeArticle(article);
  const back = button(() => (update(), byId("results").focus()), "more", "Back to the list");
  byId("results").replaceChildren(back, shown);
  byId("count").textContent = `Article ${articles.indexOf(article) + 1} of ${articles.length}`;
  const row = shown.querySelectorAll("section")[place] || back;
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "center" });
}

const linkTo = (sentence, ...children) => button(() => openArticle(sentence.article, sentence.place), "link", children);

// Search and filters

function matches() {
  const { words, status, source, from, to } = Object.fromEntries(new FormData(form));
  const terms = folded(words).split(/\s+/).filter(Boolean);
  // A date such as 2019-05 stands for each of its days.
  const isWithin = (day) => day && day >= from.slice(0, day.length) && (!to || day <= to);
  const hasStatus = (event) => event.status === status || event[status] === true;
  const fits = (event) =>
    (!status || hasStatus(event)) && (!source || event.speakers.includes(source)) && (!(from || to) || isWithin(event.day));
  const ofEvents = Boolean(status || source || from || to);
  if (!terms.length && !ofEvents) return { terms, found: null };
  const found = [];
  for (const article of articles) {
    for (const sentence of article.sentences) {
      if (!terms.every((term) => sentence.folded.includes(term))) continue;
      const events = sentence.events.filter(fits);
      if (events.length || !ofEvents) found.push({ sentence, events });
    }
  }
  return { terms, found };
}

function update() {
  const { terms, found } = matches();
  const listed = found ? [...new Set(found.map((each) => each.sentence.article))] : articles;
  const hit = ({ sentence, events }, place, page) => {
    const isFirst = page[place - 1]?.sentence.article !== sentence.article;
    const head = isFirst && heading(sentence.article);
    if (head) head.append(linkTo(sentence, "open the article"));
    return element(isFirst ? "article" : "div", {}, head, sentenceRow(sentence, events));
  };
  const isBrief = articles.every((article) => article.sentences.length < 5);
  byId("results").replaceChildren(...(found ? paged("div", found, 30, hit) : paged("div", articles, isBrief ? 50 : 5, wholeArticle)));
  byId("count").textContent = `${found ? `${plural(found.length, "sentence")} in ` : ""}${plural(listed.length, "article")}`;
  const entry = (article) => element("li", {}, button(() => openArticle(article), "", small(article.date || ""), " ", isolated(titleOf(article))));
  byId("articles").lastChild.replaceChildren(...paged("ul", listed, 100, entry));
  const named = names.filter((name) => terms.every((term) => name.folded.includes(term)));
  const line = (name) => element("li", {}, button(() => choose(name), "", isolated(name.name), " ", small(name.mentions)));
  const groups = Object.entries(KINDS).flatMap(([kind, title]) => {
    const ofKind = named.filter((name) => name.kind === kind);
    return ofKind.length ? [element("h3", {}, title), ...paged("ul", ofKind, 10, line)] : [];
  });
  byId("names").lastChild.replaceChildren(...groups);
}

function offer(select, values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) || 0) + 1);
  const sorted = [...counts].sort((one, other) => other[1] - one[1]).slice(0, 500);
  select.append(new Option("any", ""), ...sorted.map(([value, count]) => new Option(`${value} (${count})`, value)));
}

// The panel of a name, or of an entity without one

function storyOf(entities) {
  const story = { "What it did": [], "What was done to it": [], "What it said": [], "What happened there": [], "Its other events": [], Mentions: [] };
  const [did, done, said, there, other, mentions] = Object.values(story);
  for (const article of new Set(entities.map((entity) => entity.article))) {
    const isOurs = (number) => isChosen(article.entities[number] || {});
    const add = (list, place, day, show) => list.push({ sentence: article.sentences[place], day: day || "", show });
    for (const event of article.events) {
      const sides = event.parts.filter((part) => isOurs(part[2])).map((part) => part[1]);
      const lists = [sides.includes("who") && did, sides.includes("whom") && done, event.places?.some(isOurs) && there];
      if (sides.length && !lists.some(Boolean)) lists.push(other);
      for (const list of lists.filter(Boolean)) add(list, event.sentence, event.day, () => eventParts(event, article));
    }
    for (const [place, speaker, text, isDirect] of article.quotes) {
      if (isOurs(speaker)) add(said, place, article.date, () => (isDirect ? element("q", {}, isolated(text)) : isolated(text)));
    }
    for (const { segments, place } of article.sentences) {
      if (segments.some((segment) => segment[1]?.some(isOurs))) add(mentions, place, article.date, () => "");
    }
  }
  return story;
}

function choose(target) {
  const panel = byId("chosen");
  chosen = target;
  for (const each of document.querySelectorAll("main .mention, main button")) {
    each.classList.toggle("chosen", Boolean(each.entities?.some(isChosen)));
  }
  const isOurs = (sentence, numbers) => numbers?.some((number) => isChosen(sentence.article.entities[number]));
  const line = ({ sentence, show }) => {
    const written = sentence.article.date;
    const words = sentence.segments.map(([text, numbers]) => (isOurs(sentence, numbers) ? element("mark", {}, text) : text));
    return element("li", {}, show(), linkTo(sentence, written && small(`${written}: `), isolated(words)));
  };
  // An event without a date stands at its article's. What has neither comes last.
  const inTime = (one, other) => !one.day - !other.day || (one.day > other.day) - (one.day < other.day);
  const sections = Object.entries(storyOf(target.entities || [target])).map(([title, items]) => {
    const named = target.kind === "person" ? title.replace("to it", "to them").replace(" it ", " they ").replace("Its", "Their") : title;
    return items.length > 0 && [element("h3", {}, `${named} (${items.length})`), paged("ul", items.sort(inTime), 30, line)];
  });
  const about = target.kind && [target.kind, plural(target.documents, "article"), ...target.titles, ...target.spellings].join(" · ");
  const title = element("h2", { id: "chosen-name", tabIndex: -1 }, isolated(target.kind ? target.name : target.phrase));
  panel.replaceChildren(...element("div", {}, button(() => panel.close(), "", "Close"), title, small(isolated(about || target.concept)), sections).childNodes);
  if (!panel.open) panel.showModal(); // The browser keeps the focus within it, and gives it back.
  title.focus();
  panel.scrollTop = 0;
}

document.addEventListener("DOMContentLoaded", () => {
  load();
  form = byId("filters");
  const events = articles.flatMap((article) => article.events);
  const statuses = (event) => [...new Set([event.status, event.negated && "negated", event.future && "future"])].filter(Boolean);
  offer(form.elements.status, events.flatMap(statuses));
  offer(form.elements.source, events.flatMap((event) => event.speakers));
  form.addEventListener("input", update);
  form.addEventListener("reset", () => setTimeout(update));
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("skip").addEventListener("click", (event) => (event.preventDefault(), byId("results").focus()));
  byId("chosen").addEventListener("click", (event) => event.offsetX < 0 && event.target === byId("chosen") && event.target.close());
  for (const id of ["names", "articles"]) byId(id).open = matchMedia("(min-width: 50rem)").matches;
  update();
});
