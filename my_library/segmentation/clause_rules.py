"""Find subordinate clauses by their first and last words, without a tagger."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from allennlp.common import Registrable

from my_library.segmentation.spans import ADVERBIAL, COMPLEMENT, INFINITIVE, RELATIVE
from my_library.text.marks import is_dash
from my_library.text.pairing import Range
from my_library.text.tokens import Token, is_punctuation


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass
class _OpenClause:
    start: int
    end: int
    opener: str
    is_complete: bool


class ClauseRules(Registrable):
    """A clause finder that judges each piece between two commas. A language fills in the tests."""

    code: str | None = None

    def opens(self, words: Sequence[str]) -> bool:
        """Whether a piece begins a subordinate clause."""
        raise NotImplementedError

    def completes(self, words: Sequence[str]) -> bool:
        """Whether a subordinate clause can end with this piece."""
        return True

    def coordinates(self, words: Sequence[str]) -> bool:
        """Whether a piece adds a conjunct to the complete clause before it."""
        return False

    def kind(self, words: Sequence[str], previous: str) -> str:
        """The kind of a clause, from its words and the word before it."""
        return ADVERBIAL

    def __call__(self, tokens: Sequence[Token], indices: Sequence[int]) -> Iterator[Range]:
        stack: list[_OpenClause] = []
        found: list[_OpenClause] = []
        for piece, follows_comma in _pieces(tokens, indices):
            words = [tokens[at].form for at in piece]
            opener = words[0].lower()
            if not follows_comma:
                stack.clear()
            goes_on = bool(stack) and stack[-1].is_complete
            # A piece that could end an outer clause is left for that.
            can_add = all(clause.is_complete for clause in stack) and self.coordinates(words)
            goes_on = goes_on and (opener == stack[-1].opener or can_add)
            if not goes_on and self.opens(words):
                found.append(_OpenClause(piece[0], piece[0], opener, False))
                stack = [*stack[-8:], found[-1]]
            elif not goes_on:
                while stack and stack[-1].is_complete:
                    stack.pop()
            for clause in stack:
                clause.end = piece[-1] + 1
            if stack:
                stack[-1].is_complete = self.completes(words)
        return ((clause.start, clause.end) for clause in found)


def _pieces(tokens: Sequence[Token], indices: Sequence[int]) -> Iterator[tuple[list[int], bool]]:
    """The words between delimiters, and whether a comma, not a stronger mark, comes before them."""
    piece: list[int] = []
    follows_comma = False
    for at in indices:
        form = tokens[at].form
        if not is_punctuation(form):
            piece.append(at)
        elif form in (",", ";", ":") or form[0] in "!?" or is_dash(tokens, at):
            if piece:
                yield piece, follows_comma
            piece, follows_comma = [], form == ","
    if piece:
        yield piece, follows_comma


@ClauseRules.register("none")
class NoClauseRules(ClauseRules):
    """For a language without rules: only quotations and insertions are found."""

    def opens(self, words: Sequence[str]) -> bool:
        return False


def rules_for(code: str | None) -> ClauseRules:
    """The rules that are registered under a language's code, if there are any."""
    return ClauseRules.by_name(code if code in ClauseRules.list_available() else "none")()


@ClauseRules.register("de")
class GermanClauseRules(ClauseRules):
    """A German subordinate clause ends with its verb, which tells "die" from "die"."""

    code = "de"
    SUBJUNCTIONS = _words(
        """bevor dass daß ehe falls indem nachdem ob obgleich obschon obwohl sobald sodass sodaß
        sofern solange sooft soweit weil wenn wenngleich wiewohl wohingegen zumal"""
    )
    # These also begin main clauses, questions or phrases.
    AMBIGUOUS = _words(
        """als bis da damit inwiefern inwieweit je seit seitdem trotzdem während wann warum was wem
        wen wer weshalb wessen weswegen wie wieso wieviel wo wobei wodurch wofür wogegen woher
        wohin womit wonach woran worauf woraus worin worüber worum wovon wovor wozu"""
    )
    RELATIVES = _words(
        "das dem den denen der deren dessen die welche welchem welchen welcher welches"
    )
    PREPOSITIONS = _words(
        """an auf aus bei durch für gegen hinter in mit nach neben ohne über um unter von vor wegen
        zu zwischen"""
    )
    COORDINATORS = _words("aber denn doch oder sondern und")
    LEAD_INS = COORDINATORS | _words(
        "als anstatt auch außer besonders erst gerade kaum nur ohne selbst so statt"
    )
    SUBJECTS = _words("du er ich man wir")
    PRONOUNS = SUBJECTS | _words("dich dir es ihm ihn ihnen mich mir sich sie uns")
    DETERMINERS = _words(
        """am des dieser diesem eine einem einen einer eines ihrem ihrer im seinem seinen seiner vom
        zum zur"""
    )
    FINITE = _words(
        """bin bist darf gibt habe haben hast hat hatte hatten hätte ist kann konnte könnte mag
        muss musste muß mußte sei seien sind soll sollte war waren ward wäre werde werden will wird
        wollte wurde wurden würde"""
    )
    NOT_VERBS = (
        PREPOSITIONS
        | PRONOUNS
        | RELATIVES
        | SUBJUNCTIONS
        | AMBIGUOUS
        | _words(
            """aber alle allein alles also andere anderen auch bald dabei dann darauf davon dazu
            denn doch dort ein eine einen einmal empor entgegen etwas fest fort früher ganz gar
            genug gern gestern gleich groß gut her herab heran heraus herein herum hervor heute
            hier hin hinab hinauf hinaus hinein hinzu hoch ihr immer ja jetzt lange leer leicht los
            mehr nicht nichts nie nieder noch nun nur offen oft schon schwer sehr selbst so sonst
            statt still umher und viel vielleicht voll vorbei vorüber weg weit weiter wenig wieder
            wohl zurück zusammen"""
        )
    )
    NOT_A_VERB = re.compile(r"(?:ig|bar|los|sam|end|voll|mals|wärts|(?:lich|isch)e?[mnrs]?|em)$")

    def opens(self, words: Sequence[str]) -> bool:
        first, rest = words[0].lower(), words[1:]
        if first in self.SUBJUNCTIONS:
            return True
        if rest and first in self.LEAD_INS and rest[0] in self.SUBJUNCTIONS:
            return True
        if rest and first in self.COORDINATORS and rest[0] in ("als", "da"):
            return self.opens(rest)
        if first == "als" and rest and rest[0] in self.FINITE:  # als wäre es Tag
            return True
        is_relative = words[0] in self.RELATIVES
        if rest and words[0] in self.PREPOSITIONS and rest[0] in self.RELATIVES:
            is_relative, rest = True, rest[1:]
        if is_relative or first in self.AMBIGUOUS:
            if not rest or rest[0] in self.PRONOUNS:
                return True
            is_subject_and_verb = is_relative and len(rest) == 2 and rest[0].istitle()
            if self._is_verb_last(rest) and not is_subject_and_verb:
                return True
        return self._is_infinitive(words) and (
            words[0].islower() or first in ("um", "ohne", "statt")
        )

    def completes(self, words: Sequence[str]) -> bool:
        is_comparison = not {"als", "wie"}.isdisjoint(words[2:])
        return self._ends_in_verb(words) or is_comparison or not self.FINITE.isdisjoint(words)

    def coordinates(self, words: Sequence[str]) -> bool:
        if len(words) < 2:
            return False
        if words[0] in self.COORDINATORS and words[1] in ("dass", "daß"):
            return True
        # Only a subordinate clause ends in a finite verb after another verb.
        has_clause_order = (
            words[-1] in self.FINITE
            and words[-2].endswith(("en", "t"))
            and self._ends_in_verb(words[:-1])
        )
        is_added = (
            has_clause_order
            and len(words) > 2
            or words[0] == "sondern"
            and self._is_verb_last(words)
        )
        return is_added and not self.opens(words)

    def kind(self, words: Sequence[str], previous: str) -> str:
        first, second = words[0].lower(), "".join(words[1:2])
        if first in self.COORDINATORS and second:
            return self.kind(words[1:], previous)
        if first in self.RELATIVES or first in self.PREPOSITIONS and second in self.RELATIVES:
            return RELATIVE
        if first in ("dass", "daß", "ob"):
            return COMPLEMENT
        if first in self.AMBIGUOUS and first[0] in "wi" and first not in ("während", "wie"):
            has_head = previous.istitle() or previous in ("alles", "das", "etwas", "nichts")
            return RELATIVE if has_head else COMPLEMENT
        is_joined = first in self.SUBJUNCTIONS | self.AMBIGUOUS | self.LEAD_INS | self.FINITE
        if is_joined or first == "um":
            return ADVERBIAL
        return INFINITIVE if "zu" in " ".join(words) else COMPLEMENT

    def _ends_in_verb(self, words: Sequence[str]) -> bool:
        word = words[-1]
        if not word.islower() or word in self.NOT_VERBS or self.NOT_A_VERB.search(word):
            return False
        # A small word after a determiner is an adjective, as in "mit einer alten, grauen Mütze".
        return word in self.FINITE or len(words) < 2 or words[-2] not in self.DETERMINERS

    def _is_verb_last(self, words: Sequence[str]) -> bool:
        """Whether a verb ends the piece, with no auxiliary where a main clause has its verb."""
        early = words[:-1] if words[-1] not in self.FINITE else words[:-2]
        return self._ends_in_verb(words) and self.FINITE.isdisjoint(early)

    def _is_infinitive(self, words: Sequence[str]) -> bool:
        """Whether a piece without a subject ends like "zu kommen" or "anzukommen"."""
        has_zu = len(words) > 1 and words[-2] == "zu" or "zu" in words[-1][2:-4]
        is_verb = has_zu and words[-1].endswith("n") and self._is_verb_last(words)
        return is_verb and self.SUBJECTS.isdisjoint(words)


@ClauseRules.register("en")
class EnglishClauseRules(ClauseRules):
    code = "en"
    SUBJUNCTIONS = _words(
        """although because if though unless until when whenever whereas wherever whether while
        whilst"""
    )
    # Capitalised, these begin a question.
    RELATIVES = _words("that where which who whom whose")
    PREPOSITIONS = _words("after as before once since till")
    SUBJECTS = _words("he i it she there they we you")

    def opens(self, words: Sequence[str]) -> bool:
        first, second = words[0].lower(), "".join(words[1:2]).lower()
        return (
            first in self.SUBJUNCTIONS
            or words[0] in self.RELATIVES
            or second in ("which", "whom")
            or (first in ("and", "but") and second in self.SUBJUNCTIONS)
            or (first in self.PREPOSITIONS and second in self.SUBJECTS)
            or (first in ("as", "even", "so") and second in ("if", "that", "though"))
        )

    def kind(self, words: Sequence[str], previous: str) -> str:
        first, second = words[0].lower(), "".join(words[1:2])
        if first in ("that", "whether", "what", "how", "why") or first in self.SUBJECTS:
            return COMPLEMENT
        return RELATIVE if first in self.RELATIVES or second in ("which", "whom") else ADVERBIAL
