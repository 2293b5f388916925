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
PROCESSES = """
import multiprocessing, spacy, torch
torch.set_num_threads(2)
nlp = spacy.blank("de")
nlp.add_pipe("nested_sentences")
texts = ["Wir bleiben, weil es regnet.", "Der Zug kommt heute.\\n\\n" * 300] * 2
nlp(texts[1])
for method in ("fork", "spawn"):
    multiprocessing.set_start_method(method, force=True)
    docs = nlp.pipe(texts, n_process=2, batch_size=1)
    print([[span.text for span in doc.spans["nested"] if span.label_ == "SEG"] for doc in docs])
"""


def test_the_component_is_found_by_entry_point():
    assert run(sys.executable, "-c", SCRIPT).stdout.splitlines() == [
        "['Er rief: »Halt an. Es brennt.«', 'Wir blieben, weil es regnete.']",
        "['»Halt an. Es brennt.«', 'weil es regnete']",
    ]


def test_several_processes_after_torch_has_used_several_threads():
    expected = str([["weil es regnet"], []] * 2)
    # The timeout only keeps a failure from hanging.
    assert run(sys.executable, "-c", PROCESSES, timeout=180).stdout.splitlines() == [expected] * 2
