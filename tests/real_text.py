"""A few sentences with a tree or with senses, all model-labelled."""

# Each token is its form, lemma, tag, features, head, relation and any further enhanced heads.
_PAST = "Mood=Ind|Tense=Past|VerbForm=Fin"
TREES = {
    "relative": f"""The the DET _ 2 det; man man NOUN _ 8 nsubj:pass 4:nsubj;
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
        for number, token in enumerate(TREES[name].split(";"), 1):
            form, lemma, tag, features, head, relation, *more = token.split()
            enhanced = more if ":ref" in token else [f"{head}:{relation}", *more]
            columns = [str(number), form.rstrip("^"), lemma, tag, "_", features, head, relation]
            glued = "SpaceAfter=No" if form.endswith("^") else "_"
            lines.append("\t".join([*columns, "|".join(enhanced), glued]))
        lines.append("")
    return "\n".join(lines)
