"""Whether a speech goes on with what a reporting clause interrupted."""

from collections.abc import Sequence
from itertools import takewhile

from my_library.segmentation.spans import Paragraph, Span, trim
from my_library.text.languages import Language
from my_library.text.marks import DASHES
from my_library.text.tokens import is_punctuation

_SUBJECT_STARTS = frozenset("he she they the his her my their er sie ich der die".split())


def resumes(paragraph: Paragraph, first: Span, second: Span, end: int) -> bool:
    """For two speeches that follow each other in a node that ends at ``end``.

    The first must not end with a full stop, and one reporting clause must serve both.
    """
    tokens, language = paragraph.tokens, paragraph.language
    forms = [token.form for token in tokens[first.end : second.start]]
    words = [form for form in forms if not is_punctuation(form)]
    ending = [token.form for token in tokens[trim(tokens, first.start, first.end)[1] : first.end]]
    # A colon announces new speech, and "and" a new speaker.
    if not words or "." in ending or forms[-1] == ":" or words[0] in language.conjunctions:
        return False
    verbs = [at for at, word in enumerate(words) if word in language.saying_verbs]
    joints = [at for at, word in enumerate(words[:-1]) if word in language.conjunctions]
    # As in "said Ann, and Paul answered", but not in "said Ann, and added".
    if verbs and any(at < verbs[-1] and _is_subject(words[at + 1]) for at in joints):
        return False
    opening = tokens[trim(tokens, second.start, second.end)[0]].form
    introduces = len(verbs) > 1 and verbs[-1] >= len(words) - 2 and not opening.islower()
    if introduces and _has_new_subject(forms, words[verbs[-1]], language):
        return False
    after = [token.form for token in tokens[second.end : min(second.end + 4, end)]]
    is_reported = not language.saying_verbs.isdisjoint(after)
    if is_reported and language.conjunctions.isdisjoint(after):
        return False
    is_set_off = forms[-1] in (",", ";", ".") or forms[-1] in DASHES
    return is_set_off or not verbs or opening.islower()


def _has_new_subject(forms: Sequence[str], verb: str, language: Language) -> bool:
    """As the last verb has in "said Ann, while Paul cried", but not in "he said; then he added"."""
    before = forms[: len(forms) - 1 - forms[::-1].index(verb)]
    own = list(
        takewhile(
            lambda form: not is_punctuation(form) and form not in language.conjunctions,
            reversed(before),
        )
    )
    earlier = before[: len(before) - len(own)]
    return any(_is_subject(word) and word not in earlier for word in own)


def _is_subject(word: str) -> bool:
    return word[0].isupper() or word in _SUBJECT_STARTS
