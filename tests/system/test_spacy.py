import spacy
from commands import process
from spacy.tokens import Doc

TEXTS = ["Zoe\u0308 bought a dog yesterday. She did not feed it.", "", "Tom sang."]


def test_spacy_finds_the_component_and_its_docs_cross_processes(tmp_path):
    program = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("fairseq_drs")
nlp.to_disk("saved")
for doc in spacy.load("saved").pipe(["Tom sang.", "Ann left."], n_process=2, batch_size=1):
    print(doc._.drs.text, doc.spans["events"][0])
"""
    done = process("python", "-c", program, cwd=tmp_path)
    assert done.stdout == "Tom sang. sang\nAnn left. left\n", done.stderr


def test_events_and_entities_are_spans(shipped, monkeypatch):
    nlp, batches = spacy.blank("en"), []
    parser = nlp.add_pipe("fairseq_drs")._parser
    monkeypatch.setattr(parser, "_parse", lambda e, f=parser._parse: batches.append(e) or f(e))
    docs = list(map(nlp.make_doc, TEXTS))
    docs[0]._.drs_date = "2019-05-06"
    first, empty, last = nlp.pipe(docs)
    assert len(batches) == 1 and last._.drs == shipped("en-small").parse(TEXTS[2])
    assert not empty.spans["events"] and nlp.make_doc("Hi")._.drs is None
    for doc in (first, Doc(nlp.vocab).from_bytes(first.to_bytes())):
        bought, feed = doc.spans["events"]
        assert (bought.text, feed.text, feed.label_) == ("bought", "feed", "negated")
        assert bought._.drs_event.date == "2019-05-05"
        zoe = [span.text for span in doc.spans["entities"] if span._.drs_entity.name == "Zoë"]
        assert zoe == ["Zoe\u0308", "She"]
