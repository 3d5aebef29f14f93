"""One short story in each format of coreference, model-labelled."""

_WORDS = """Ann Ann PROPN 3 nsubj (1-person-new; Lee Lee PROPN 1 flat 1); fed feed VERB 0 root _;
    her she PRON 6 nmod:poss (2-animal-new(1-person-giv:act); old old ADJ 6 amod _;
    dog dog NOUN 3 obj 2); . . PUNCT 3 punct _ / It it PRON 2 nsubj (2-animal-giv:act);
    barked bark VERB 0 root _; . . PUNCT 2 punct _"""
_SENTENCES = [[token.split() for token in each.split(";")] for each in _WORDS.split("/")]

CONLLU = "# newdoc id = story\n" + "".join(
    "".join(
        f"{n}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t"
        f"{'_' if marks == '_' else f'Entity={marks}'}\n"
        for n, (form, lemma, tag, head, relation, marks) in enumerate(sentence, 1)
    )
    + "\n"
    for sentence in _SENTENCES
)
_MARKS = {"Ann": "(1", "Lee": "1)", "old": "(3|(4)", "dog": "3)|2)", "her": "(2|(1)", "It": "(2)"}
CONLL_2012 = (
    "#begin document (story); part 0\n"
    + "\n".join(
        "".join(f"story 0 {n} {row[0]} - {_MARKS.get(row[0], '-')}\n" for n, row in enumerate(rows))
        for rows in _SENTENCES
    )
    + "#end document\n"
)
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "1\tAnn Lee met Bo and fed her dog.\ther\t23\tAnn Lee\t0\tTRUE\tBo\t12\tFALSE\t-\n"
)
