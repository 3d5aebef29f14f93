"""DRSs for tests: a few written out, and seeded random ones."""

import re
from itertools import product
from pathlib import Path

from fairseq_drs import Drs, check, loads
from fairseq_drs.text.word_classes import LANGUAGES

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
GOLD = {
    "2.2.0": SHARED / "pmb/exp_data_2.2.0/en/gold",
    "3.0.0": SHARED / "pmb/pmb_exp_data_3.0.0/en/gold",
    "4.0.0": SHARED / "pmb/exp_data_4.0.0/en/gold",
}

TWO = """\
%%% Zoë did not sneeze.
b1 REF x1             % Zoë [0...3]
b1 Name x1 "zoë"      % Zoë [0...3]
b1 female "n.02" x1   % Zoë [0...3]
b1 PRESUPPOSITION b2
b2 NEGATION b3        % not [8...11]
b3 REF e1
b3 sneeze "v.01" e1   % sneeze [12...18]
b3 Agent e1 x1

%%% A car.
b1 REF x1
b1 car "n.01" x1

"""


def drs(text):
    """A DRS from clauses with semicolons between them."""
    return Drs(tuple(tuple(clause.split()) for clause in text.split(";")))


def two():
    return loads(TWO)


def random_drs(random, boxes=3, referents=4, conditions=6):
    """Well-formed in 3.0.0, with so few labels that many mappings compete."""
    clauses = [
        (f"b{random.randrange(box)}", random.choice(["NEGATION", "CONTINUATION"]), f"b{box}")
        for box in range(1, boxes)
    ]
    homes = [random.randrange(boxes) for _ in range(referents)]
    clauses += [(f"b{home}", "REF", f"x{number}") for number, home in enumerate(homes)]
    for _ in range(conditions):
        one, other = random.randrange(referents), random.randrange(referents)
        box = f"b{max(homes[one], homes[other])}"
        second = random.choice([f"x{other}", f"x{other}", '"now"'])
        if random.random() < 0.3:
            clauses.append((box, random.choice(["cat", "car", "auto"]), '"n.01"', f"x{one}"))
        else:
            clauses.append(
                (box, random.choice(["Agent", "PartOf", "Part", "EQU"]), f"x{one}", second)
            )
    return Drs(tuple(clauses))


def disguised(original, random):
    """The same meaning, with other variable names and in another order."""
    names = sorted({f for c in original.clauses for f in (c[0], *c[2:]) if f[0] != '"'})
    renamed = dict(
        zip(names, (f"v{n}" for n in random.sample(range(10**6), len(names))), strict=True)
    )
    clauses = [(renamed[c[0]], c[1], *(renamed.get(f, f) for f in c[2:])) for c in original.clauses]
    random.shuffle(clauses)
    return Drs(tuple(clauses))


SBN_DEV = {lang: SHARED / f"pmb/pmb-5.1.0/split/{lang}/dev/standard.sbn" for lang in LANGUAGES}
DEV_FILES = [*(folder / "dev.txt" for folder in GOLD.values()), *SBN_DEV.values()]
OTTER = 'otter.n.01 Name "Bo Lind" NEGATION <1 hum.v.01 Agent -1 Time +1 time.n.08 TPR now'
HOSTILE_NAMES = [
    "<b>&amp;",
    "a\\b%c$d#e_f{g}^",
    "o'neil",
    "\x1b[31m\x07",
    "東京~😀",
    "zoë",
    "]]>",
    "-[*]",
]


def sbn(text):
    return loads(text)[0]


def named(name):
    return Drs(
        (("b1", "REF", "x1"), ("b1", "cat", '"n.01"', "x1"), ("b1", "Name", "x1", f'"{name}"'))
    )


def random_well_formed(random, count=300):
    """With every way in which PMB 3.0.0 links boxes."""
    links = "NEGATION CONTINUATION POSSIBILITY NECESSITY CONDITION CONSEQUENCE ALTERNATION"
    links = [*links.split(), "ATTRIBUTION", "PRECONDITION", "PRESUPPOSITION"]
    for _ in range(count):
        clauses = random_drs(random, boxes=random.randint(1, 6), conditions=9).clauses
        found = Drs(
            tuple((c[0], random.choice(links), c[2]) if c[1] in links else c for c in clauses)
        )
        if not check(found, "3.0.0"):
            yield found


def write_sbn_release(folder):
    """A small model-labelled stand-in for PMB 5.1.0, in English and German."""
    nouns = {"dog": "Hund", "cat": "Kater", "bird": "Vogel", "fox": "Fuchs"}
    verbs = {"sleep": "schläft", "sing": "singt", "laugh": "lacht", "swim": "schwimmt"}
    for lang in ("en", "de"):
        records = []
        for noun, verb, negated in product(nouns, verbs, (False, True)):
            text = f"The {noun} does not {verb}." if negated else f"The {noun} {verb}s."
            if lang == "de":
                text = f"Der {nouns[noun]} {verbs[verb]}{' nicht' * negated}."
            event = f"{verb}.v.01 Agent -1 Time +1 time.n.08 EQU now"
            records.append(
                f"p00/d{len(records):04}\n{text}\n{noun}.n.01 {'NEGATION <1 ' * negated}{event}\n\n"
            )
        sets = {
            "dev/standard": records[::7],
            "train/gold": [r for n, r in enumerate(records) if n % 7],
        }
        sets |= {"train/silver": records[1:4]} if lang == "de" else {}
        for name, chosen in sets.items():
            (path := folder / "split" / lang / f"{name}.sbn").parent.mkdir(
                parents=True, exist_ok=True
            )
            path.write_text("".join(chosen), "utf-8")
    return folder


def anchored(text, parts, notation="clauses"):
    """`parts` is like ``man: b1 REF x; b1 man "n.01" x | walks: ...``, in the words' order."""
    clauses, spans, cursor = [], [], 0
    for word, _, own in (part.strip().partition(": ") for part in parts.split("|")):
        found = word != "-" and re.compile(rf"\b{word}\b").search(text, cursor)
        cursor = found.start() if found else cursor
        for clause in own.split(";"):
            fields = re.findall(r'"[^"]*"|\S+', clause)
            clauses.append(tuple(fields))
            spans.append(found.span() if found else None)
    sure = (1.0,) * len(clauses)
    return Drs(tuple(clauses), text=text, spans=tuple(spans), confidences=sure, notation=notation)


def said(text, parts):
    """An SBN with spans. NAME, PAST and NOW stand for a name and the two usual tenses."""
    parts = re.sub(r"(\w+): NAME", r'\1: male.n.02 Name "\1"', parts)
    parts = parts.replace("PAST", "time.n.08 TPR now").replace("NOW", "time.n.08 EQU now")
    return anchored(text, parts, "sbn")


def amount(words):
    """The part for `said` of a number with any bound, such as "at most 3"."""
    bound, _, number = words.rpartition(" ")
    roles = {"at most": "TOP", "at least": "BOT", "fewer than": "LES", "more than": "MOR"}
    role = roles.get(bound)
    return f"{words if role else number}: quantity.n.01 {role or 'EQU'} {number}"
