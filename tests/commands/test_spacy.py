import sys

from tests.support import run

SCRIPT = """
import spacy
nlp = spacy.blank("de")
nlp.add_pipe("nested_sentences")
doc = nlp("Er rief: »Halt an. Es brennt.« Wir blieben, weil es regnete.")
print([sentence.text for sentence in doc.sents])
print([span.text for span in doc.spans["nested"] if span.label_ == "SEG"])
"""


def test_the_component_is_found_by_entry_point():
    assert run(sys.executable, "-c", SCRIPT).stdout.splitlines() == [
        "['Er rief: »Halt an. Es brennt.«', 'Wir blieben, weil es regnete.']",
        "['»Halt an. Es brennt.«', 'weil es regnete']",
    ]
