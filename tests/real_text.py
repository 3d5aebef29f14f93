"""A few sentences with a tree or with senses, all model-labelled."""

from fairseq_drs.text.words import Text, Word

# Each token is its form, lemma, tag, features, head, relation and any further enhanced heads.
_PAST = "Mood=Ind|Tense=Past|VerbForm=Fin"
TREES = {
    "relative": f"""The the DET Definite=Def 2 det; man man NOUN _ 8 nsubj:pass 4:nsubj;
        who who PRON PronType=Rel 4 nsubj 2:ref; shot shoot VERB {_PAST} 2 acl:relcl;
        Abraham Abraham PROPN _ 4 obj; Lincoln Lincoln PROPN _ 5 flat;
        was be AUX {_PAST} 8 aux:pass;
        killed kill VERB Tense=Past|VerbForm=Part 0 root; by by ADP _ 11 case; a a DET _ 11 det;
        soldier^ soldier NOUN _ 8 obl:agent; . . PUNCT _ 8 punct""",
    "report": f"""Cisco Cisco PROPN _ 2 compound; CEO CEO PROPN _ 3 nmod:desc;
        Chuck Chuck PROPN _ 5 nsubj; Robbins Robbins PROPN _ 3 flat; said say VERB {_PAST} 0 root;
        prices price NOUN _ 9 nsubj; did^ do AUX {_PAST} 9 aux; n't not PART _ 9 advmod;
        rise^ rise VERB VerbForm=Inf 5 ccomp; . . PUNCT _ 5 punct""",
    "list": f"""She she PRON Person=3|PronType=Prs 2 nsubj; fed feed VERB {_PAST} 0 root;
        cats cat NOUN _ 2 obj; and and CCONJ _ 5 cc; dogs^ dog NOUN _ 3 conj 2:obj;
        . . PUNCT _ 2 punct""",
}
_NOW = "Mood=Ind|Tense=Pres|VerbForm=Fin"
MORE_TREES = {
    "conditional": f"""We we PRON PronType=Prs 3 nsubj; may may AUX VerbForm=Fin 3 aux;
        sell sell VERB VerbForm=Inf 0 root; the the DET Definite=Def 6 det; farm farm NOUN _ 6
        compound; truck^ truck NOUN Number=Sing 3 obj; , , PUNCT _ 9 punct;
        which which PRON PronType=Rel 9 nsubj 6:ref; rusts^ rust VERB {_NOW} 6 acl:relcl;
        , , PUNCT _ 9 punct; if if SCONJ _ 13 mark; it it PRON PronType=Prs 13 nsubj;
        snows^ snow VERB {_NOW} 3 advcl; . . PUNCT _ 3 punct""",
    "medial": f"""Rents^ rent NOUN Number=Plur 6 nsubj; , , PUNCT _ 4 punct; Bo Bo PROPN _ 4 nsubj;
        wrote^ write VERB {_PAST} 6 parataxis; , , PUNCT _ 4 punct; fell fall VERB {_PAST} 0 root;
        two two NUM _ 8 nummod; years year NOUN _ 9 obl:unmarked; ago^ ago ADV _ 6 advmod;
        . . PUNCT _ 6 punct""",
    "without": f"""Kim Kim PROPN _ 2 nsubj; swam swim VERB {_PAST} 0 root;
        without without ADP _ 4 case; help^ help NOUN Number=Sing 2 obl; . . PUNCT _ 2 punct""",
    "question": f"""Did do AUX {_PAST} 4 aux; you you PRON PronType=Prs 4 nsubj;
        not not PART _ 4 advmod; eat eat VERB VerbForm=Inf 0 root; or or CCONJ _ 6 cc;
        drink drink VERB VerbForm=Inf 4 conj; what what PRON _ 6 obj; I I PRON PronType=Prs 9 nsubj;
        sent^ send VERB {_PAST} 7 acl:relcl; ? ? PUNCT _ 4 punct""",
}
FOREIGN_TREES = {
    "bites": f"""Der der DET Case=Nom|Definite=Def|Gender=Masc|Number=Sing 2 det;
        Hund Hund NOUN Case=Nom|Gender=Masc|Number=Sing 3 nsubj; biss beißen VERB {_PAST} 0 root;
        die der DET Definite=Def 5 det; Frau Frau NOUN Gender=Fem|Number=Sing 3 obj;
        nicht^ nicht PART _ 3 advmod; . . PUNCT _ 3 punct""",
    "has slept": f"""Die der DET Definite=Def 2 det;
        Katze Katze NOUN Gender=Fem|Number=Sing 5 nsubj;
        hat haben AUX {_NOW}|Person=3 5 aux; auch auch ADV _ 5 advmod;
        geschlafen^ schlafen VERB VerbForm=Part 0 root; . . PUNCT _ 5 punct""",
    "stayed": f"""De de DET Definite=Def 3 det; oude oud ADJ _ 3 amod; man man NOUN _ 4 nsubj;
        bleef blijven VERB {_PAST} 0 root; na na ADP _ 7 case; zeven zeven NUM _ 7 nummod;
        dagen dag NOUN _ 4 obl; negen negen NUM _ 9 nummod; jaar jaar NOUN _ 4 obl;
        in in ADP _ 11 case; Gent^ Gent PROPN _ 4 obl; . . PUNCT _ 4 punct""",
    "elided": f"""L' il DET Definite=Def 2 det; uomo uomo NOUN _ 3 nsubj;
        dorme^ dormire VERB {_NOW} 0 root; . . PUNCT _ 3 punct""",
    "wants": f"""Non non ADV _ 3 advmod; vuole volere AUX {_NOW}|Person=3 3 aux;
        dormire^ dormire VERB VerbForm=Inf 0 root; . . PUNCT _ 3 punct""",
}
ARGUMENTS = """sent_id pred label head verbnet_roles function_tag
relative 8 V 8 _ _
relative 8 ARG0 11 agent PAG
relative 8 ARG1 2 patient|theme PPT
relative 4 ARG0 2 _ PAG
relative 4 R-ARG0 3 _ _
relative 4 ARG1 5 _ _
list 2 ARG0 1 agent PAG
list 2 ARG2 3 recipient GOL
report 5 ARG0 3 agent PAG
report 5 ARG1 9 topic PPT
""".replace(" ", "\t")
FACTUALITY = """sent_id token happened_votes confidences
relative 8 1,1 4,4
report 9 0,1 3,1
""".replace(" ", "\t")
SUPERSENSES = "sent_id\ttokens\tsupersense\nrelative\t9\tp.Agent\nrelative\t5,6\tn.PERSON\n"
NAMES = "sent_id\ttokens\tkind\nrelative\t5,6\tperson\nreport\t1\torganisation\n"
TAGGED_NAMES = "Ann B-PER\nLee I-PER\nleft O\nLeeds B-LOC\n\nAcme B-ORG\ngrew O\n"
GAP = "\n".join(
    "\t".join(row.split("|"))
    for row in (
        "ID|Text|Pronoun|Pronoun-offset|A|A-offset|A-coref|B|B-offset|B-coref",
        "1|Anna met Tom. She left.|She|14|Anna|0|TRUE|Tom|9|FALSE",
        "2|Before he left, Anna met Tom.|he|7|Anna|16|FALSE|Tom|25|TRUE",
    )
)
SENSES = """# doc = one
The\tthe\tDT\t_\t_
bank\tbank\tNN\t2\t08420278-n
did\tdo\tVB\t_\t_
n't\tnot\tRB\t_\t_
give_up\tgive_up\tVB\t2\t02227741-v
.\t_\t_\t_\t_

Hello\thello\tUH\t_\t_
"""


def conllu(*names):
    """A form that ends in ^ has no space after it."""
    lines = []
    for name in names or TREES:
        lines.append(f"# sent_id = {name}")
        for number, token in enumerate((TREES | MORE_TREES | FOREIGN_TREES)[name].split(";"), 1):
            form, lemma, tag, features, head, relation, *more = token.split()
            enhanced = more if ":ref" in token else [f"{head}:{relation}", *more]
            columns = [str(number), form.rstrip("^"), lemma, tag, "_", features, head, relation]
            glued = "SpaceAfter=No" if form.endswith("^") else "_"
            enhanced = "_" if name in FOREIGN_TREES else "|".join(enhanced)
            lines.append("\t".join([*columns, enhanced, glued]))
        lines.append("")
    return "\n".join(lines)


def text_with_tree(tree, language="en"):
    """Each word is its form, its tag, its head from 1, and its relation."""
    rows, words, start = [row.split() for row in tree.split(";")], [], 0
    for form, tag, head, relation in rows:
        above = int(head) - 1 if int(head) else None
        words.append(Word(form, start, start + len(form), form, tag, above, relation))
        start += len(form) + 1
    return Text(" ".join(row[0] for row in rows), language, tuple(words))
