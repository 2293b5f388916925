"""Check a parser's lemmas against a lexicon."""

from collections.abc import Callable, Iterable

from allennlp.common import Registrable


class Lexicon(Registrable):
    tags: frozenset[str] = frozenset()

    def choose(self, form: str, upos: str, best: str, others: Callable[[], Iterable[str]]) -> str:
        """The lemma, given the model's ``best`` one, and a way to get its next best."""
        raise NotImplementedError


@Lexicon.register("de")
class GermanLexicon(Lexicon):
    def choose(self, form: str, upos: str, best: str, others: Callable[[], Iterable[str]]) -> str:
        return best
