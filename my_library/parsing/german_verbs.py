"""Find the infinitive of a German verb with a lexicon that lacks many of its forms."""

import re
from collections.abc import Callable, Iterator

_PARTICLES = re.compile(
    """(?:entgegen|gegenüber|zusammen|zurecht|zurück|wieder|weiter|nieder|hinter|heim|empor|
    einander|beiseite|voran|voraus|vorbei|vorwärts|rückwärts|umher|durch|unter|über|wider|fort|
    fest|frei|hoch|still|wohl|nach|auf|aus|bei|ein|her|hin|los|mit|vor|weg|dar|da|ab|an|um|zu|
    dazu|davon|drauf|drein|raus|rein|rum|runter|ent|emp|ver|zer|miss|be|er)+""",
    re.VERBOSE,
)
# From spellings before 1901 and 1996, and from Swiss ones, to today's.
_RESPELLINGS = [
    (re.compile(old), new)
    for old, new in [
        (r"(?<!ie|ei|eu|äu|au)ß", "ss"),
        ("ss", "ß"),
        ("th", "t"),
        ("ey", "ei"),
        (r"(?<=[gfh])ie(?=ng|b[st]|b$)", "i"),
        (r"(?<=..[^e])ir(?=(?:e|en|t|te|ten|st)$)", "ier"),
        (r"c(?=[aoulrt])", "k"),
        (r"c(?=[ei])", "z"),
    ]
]
_REGULAR_ENDING = r"(?:e|e?n|e?s?t|e?te(?:n|s?t)?)"
_REGULAR_FORM = re.compile(
    rf"(?:({_PARTICLES.pattern})?ge(?=.*t$))?(\w{{3,}}?){_REGULAR_ENDING}", re.VERBOSE
)
# A form of one of these is never that of a rare regular verb, as "dachte" could be of "dachen".
_MIXED = """brennen bringen denken dürfen haben kennen können mögen müssen nennen rennen sein tun
    werden wissen wollen""".split()
_CORRECTIONS = {"gedacht": "denken", "gegessen": "essen", "gebraucht": "brauchen"}
_MIN_VERB_LETTERS = 3


def _stem(infinitive: str) -> str:
    return infinitive.removesuffix("n").removesuffix("e")


class GermanVerbs:
    def __init__(self, look_up: Callable[[str], str | None]) -> None:
        self.look_up = look_up

    def is_infinitive(self, word: str) -> bool:
        """Whether the lexicon has finite forms of it."""
        endings = ("st", "est", "t", "et")
        return word in _MIXED or (
            word.endswith("n") and any(self.look_up(_stem(word) + e) == word for e in endings)
        )

    def infinitive(self, form: str, guess: str) -> str | None:
        """Where a form has two readings, the ``guess`` wins, since it has seen the context."""
        form = re.sub("['’]$", "e", form).replace("'", "").replace("’", "")
        found = self._find(form)
        if found and found != guess and found not in _MIXED and self.is_infinitive(guess):
            is_regular = re.fullmatch(rf"(?:ge)?{re.escape(_stem(guess))}{_REGULAR_ENDING}", form)
            if is_regular or found == f"ge{guess}":
                return guess
        if found or self.is_infinitive(guess):
            return found or guess
        # "ists" is "ist es".
        without_clitic = form.endswith("s") and self._find(form[:-1])
        return without_clitic or self._find_compound(form) or _as_regular(form, guess)

    def _find(self, form: str) -> str | None:
        for spelling in _spellings(form):
            # The lexicon reads "stand" and "gefreut" as adjectives, but knows their relatives.
            bare = spelling.removeprefix("ge")
            relatives = [spelling + ending for ending in ("", "e", "st", "en")]
            for each in (*relatives, bare, bare.removesuffix("en")):
                lemma = _CORRECTIONS.get(each) or self.look_up(each)
                # It has some verbs with "aus" and an s in a spelling that never was.
                if lemma and not lemma.startswith("auß") and self.is_infinitive(lemma):
                    modern = lemma.replace("th", "t").replace("eß", "ess")
                    return modern if self.is_infinitive(modern) and "ieß" not in lemma else lemma
        return None

    def _find_compound(self, form: str) -> str | None:
        """A particle, or else any word, before a verb that the lexicon has."""
        for is_prefix in (_PARTICLES.fullmatch, lambda word: len(word) > 3 and self.look_up(word)):
            for at in range(2, len(form) - _MIN_VERB_LETTERS + 1):
                if is_prefix(prefix := form[:at]):
                    rest = form[at:]
                    if rest.startswith("zu") and self.is_infinitive(rest[2:]):
                        return prefix + rest[2:]
                    if verb := self._find(rest) or self._find(f"ge{rest}"):
                        return prefix + verb
        return None


def _spellings(form: str) -> Iterator[str]:
    yield form
    respelled = form
    for old, new in _RESPELLINGS:
        if old.search(form):
            yield old.sub(new, form)
            respelled = old.sub(new, respelled)
    if respelled != form:
        yield respelled


def _as_regular(form: str, guess: str) -> str | None:
    """The infinitive that an unknown verb would have if it were regular."""
    match = _REGULAR_FORM.fullmatch(form)
    if not match or guess.endswith(("en", "ln", "rn")) and "ge" not in guess and guess != form:
        return None
    stem = (match[1] or "") + match[2]
    return stem + ("n" if re.search("[^aeiou]e[lr]$", stem) else "en")
