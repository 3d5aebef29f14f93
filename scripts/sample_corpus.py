"""Write a small model-labelled corpus in the layout and the clause format of PMB 3.0.0.

A language model wrote the patterns and their DRSs. Nothing here is from the PMB or was checked by
an annotator, so the corpus shows that the commands work, and says nothing of a parser's quality.
"""

from __future__ import annotations

import argparse
import itertools
import random
from collections.abc import Iterator
from pathlib import Path

Document = tuple[str, list[str]]

# Each subject's words, and its clauses about x1 in the presupposed box b1.
SUBJECTS = {
    "Anna": ['Name x1 "anna"', 'female "n.02" x1'],
    "Zoë": ['Name x1 "zoë"', 'female "n.02" x1'],
    "Omar": ['Name x1 "omar"', 'male "n.02" x1'],
    "Jan Smit": ['Name x1 "jan~smit"', 'male "n.02" x1'],
    "She": ['female "n.02" x1'],
    "He": ['male "n.02" x1'],
    "The girl": ['girl "n.01" x1'],
    "The boy": ['boy "n.01" x1'],
}
# Each verb's past tense, sense, subject's role and object's role, and the objects that it takes.
VERBS = {
    "open": ("opened", "v.01", "Agent", "Patient", ("letter", "door", "box")),
    "carry": ("carried", "v.01", "Agent", "Theme", ("box", "lamp", "ladder")),
    "paint": ("painted", "v.02", "Agent", "Patient", ("door", "ladder", "box")),
    "notice": ("noticed", "v.01", "Experiencer", "Stimulus", ("lamp", "letter", "door")),
    "laugh": ("laughed", "v.01", "Agent", "", ("",)),
    "sneeze": ("sneezed", "v.01", "Agent", "", ("",)),
}


def documents() -> Iterator[Document]:
    choices = itertools.product(SUBJECTS, VERBS, (False, True), (False, True))
    for subject, verb, future, negated in choices:
        past, sense, subject_role, object_role, nouns = VERBS[verb]
        box = "b3" if negated else "b2"
        clauses = ["b1 REF x1", *(f"b1 {clause}" for clause in SUBJECTS[subject])]
        clauses += ["b1 PRESUPPOSITION b2", "b2 REF t1", 'b2 time "n.08" t1']
        clauses += ['b2 TPR "now" t1' if future else 'b2 TPR t1 "now"']
        clauses += ["b2 NEGATION b3"] * negated
        clauses += [f"{box} REF e1", f'{box} {verb} "{sense}" e1']
        clauses += [f"{box} {subject_role} e1 x1", f"{box} Time e1 t1"]
        auxiliary = ("will" if future else "did") + " not" * negated
        start = f"{subject} {auxiliary} {verb}" if future or negated else f"{subject} {past}"
        if not object_role:
            yield f"{start}.", clauses
            continue
        for noun, article in itertools.product(nouns, ("a", "the")):
            home = "b4" if article == "the" else box
            more = [f"{box} {object_role} e1 x2", f"{home} REF x2", f'{home} {noun} "n.01" x2']
            more += [f"b4 PRESUPPOSITION {box}"] * (article == "the")
            yield f"{start} {article} {noun}.", clauses + more


def write_split(path: Path, split: list[Document]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    blocks = ("\n".join([f"%%% {text}", *clauses, "\n"]) for text, clauses in split)
    path.write_text("".join(blocks), "utf-8")
    path.with_suffix(".txt.raw").write_text("".join(f"{text}\n" for text, _ in split), "utf-8")


def write(folder: Path, train: int = 400, dev: int = 50) -> None:
    shuffled = list(documents())
    random.Random(1).shuffle(shuffled)
    write_split(folder / "en" / "gold" / "dev.txt", shuffled[:dev])
    write_split(folder / "en" / "gold" / "train.txt", shuffled[dev : dev + train])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write(parser.parse_args().folder)
