"""Mend a German teacher's clauses where its own tags show the error.

It subordinates main clauses in long sentences, misses verb-first conditionals, and calls far more
clauses adverbial than the treebanks do.
"""

from my_library.text.conllu import Row, Sentence
from my_library.text.marks import QUOTES

_CLAUSAL = ("acl", "advcl", "ccomp", "csubj")
_OPENERS = ("KOUS", "KOUI", "KOKOM", "PRELS", "PRELAT", "PWS", "PWAT", "PWAV")
_ZU = ("PTKZU", "VVIZU")
# They announce a clause of result.
_DEGREES = ("so", "solch", "solcher", "derart", "dermaßen", "ohne")
_REPORTING = """antworten behaupten bemerken denken erklären erzählen finden fragen fühlen fürchten
glauben heißen hoffen hören meinen merken sagen scheinen sehen spüren vermuten versichern wissen
wollen wünschen""".split()


class _Tree:
    def __init__(self, words: list[Row]) -> None:
        self.words = words
        self.heads = [int(word.head) - 1 for word in words]
        self.relations = [word.deprel.partition(":")[0] for word in words]

    def subtree(self, head: int) -> list[int]:
        def is_below(at: int) -> bool:
            while at not in (head, -1):
                at = self.heads[at]
            return at == head

        return [at for at, word in enumerate(self.words) if word.upos != "PUNCT" and is_below(at)]

    def finite_verb(self, head: int) -> int | None:
        helpers = (at for at, each in enumerate(self.relations) if each in ("aux", "cop"))
        own = [head, *(at for at in helpers if self.heads[at] == head)]
        return next((at for at in own if self.words[at].xpos.endswith("FIN")), None)

    def opener(self, head: int) -> Row | None:
        first = (self.words[at] for at in self.subtree(head)[:3] if at <= head)
        return next((each for each in first if each.xpos in _OPENERS or each.form == "je"), None)

    def repair_clause(self, head: int, verb: int) -> None:
        words, governor, relation = self.words, self.heads[head], self.relations[head]
        start, opener = self.subtree(head)[0], self.opener(head)
        if start and words[start - 1].form not in (",", ";"):
            return
        is_verb_first = verb == start or words[start].form.lower() in ("als", "so")
        if opener and relation != "conj" and opener.xpos.startswith("PREL"):
            self.relations[head] = "acl"
        elif opener and relation != "conj" and opener.xpos == "KOUS":
            is_content = opener.form.lower() in ("dass", "daß", "ob")
            if not is_content or relation == "parataxis":
                self.relations[head] = "ccomp" if is_content else "advcl"
        elif not opener and relation == "ccomp" and governor == 0 and words[0].upos != "VERB":
            self.relations[head] = "parataxis"  # After a vocative or an interjection.
        elif opener or is_verb_first or "Mood=Sub" in words[verb].feats:
            return
        elif relation in _CLAUSAL:
            is_verb_last = verb > start + 2 and all(
                w.upos == "PUNCT" for w in words[verb + 1 : verb + 2]
            )
            is_reported = relation == "ccomp" and words[governor].lemma in _REPORTING
            if not is_verb_last and not is_reported:
                self.relations[head] = "parataxis"
        elif relation in ("conj", "parataxis") and self.opener(governor):
            # A verb with words of its own after it is a main clause's.
            after = words[verb + 1 : verb + 2]
            if after and after[0].upos != "PUNCT" and after[0].xpos not in ("KON", "KOKOM"):
                while self.heads[governor] >= 0:
                    governor = self.heads[governor]
                self.heads[head] = governor

    def repair_kind(self, head: int) -> None:
        inside = self.subtree(head)
        start = inside[0] + (self.words[inside[0]].upos == "CCONJ" and len(inside) > 1)
        first, earlier = self.words[start].form.lower(), self.words[:start]
        before = next((each for each in reversed(earlier) if each.upos != "PUNCT"), None)
        has_head = before and (before.upos in ("NOUN", "PROPN") or before.form in ("dort", "da"))
        if self.words[start].xpos == "KOUI":
            self.relations[head] = "advcl"
        elif self.relations[head] != "advcl":
            return
        elif first in ("dass", "daß", "ob", "wer"):
            if not any(each.lemma in _DEGREES for each in earlier[-14:]) or first[0] != "d":
                self.relations[head] = "ccomp"
        elif first == "was" or first.startswith(("wo", "wes")) and (first != "wo" or has_head):
            self.relations[head] = "acl" if before else "ccomp"
        elif not self.opener(head) and any(self.words[at].xpos in _ZU for at in inside[-2:]):
            self.relations[head] = "acl" if has_head else "xcomp"

    def repair_conditional(self) -> None:
        """A statement that begins with its verb, then goes on with "so" or another verb."""
        words, root = self.words, self.heads.index(-1)
        first = next(at for at, word in enumerate(words) if word.form not in QUOTES)
        if self.finite_verb(root) != first or words[-1].form != ".":
            return
        for at in range(root + 1, len(words)):
            if self.heads[at] == root and (verb := self.finite_verb(at)) is not None:
                start = self.subtree(at)[0]
                is_main = words[start].form in ("so", "dann") or verb == start
                if is_main and words[start - 1].form == ",":
                    for later in range(start, len(words)):
                        self.heads[later] = at if self.heads[later] == root else self.heads[later]
                    self.heads[at], self.relations[at] = -1, "root"
                    self.heads[root], self.relations[root] = at, "advcl"
                    return


def repair(sentence: Sentence) -> Sentence:
    tree = _Tree(sentence.words)
    if any(word.upos != "PUNCT" for word in tree.words):
        tree.repair_conditional()
    for head, word in enumerate(tree.words):
        is_clause = tree.heads[head] >= 0 and tree.relations[head] not in ("aux", "cop")
        if is_clause and word.upos != "PUNCT" and (verb := tree.finite_verb(head)) is not None:
            tree.repair_clause(head, verb)
        if tree.relations[head] in _CLAUSAL and word.upos != "PUNCT":
            tree.repair_kind(head)
    changed = iter(zip(tree.heads, tree.relations, strict=True))
    rows = [
        row._replace(head=str((new := next(changed))[0] + 1), deprel=new[1])
        if row.id.isdigit()
        else row
        for row in sentence.rows
    ]
    return Sentence(sentence.comments, rows)
