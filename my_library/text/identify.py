"""Tell the language of a text."""

import re
import unicodedata

import regex

_SAMPLES = 20
_SAMPLE_SIZE = 1000
_ADDRESS = re.compile(r"(?<!\S)\S*(?:@|://|www\.)\S*")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{L}\p{M}]+(?:['’]\p{L}+)?")
_MIN_WORDS = 4
_SHORT = 30  # In fewer words, names and chance can outweigh the rest.
# CLD2 takes many short texts for English. None of these words is common in a neighbouring language.
_ENGLISH = frozenset(
    """about after again against all and any are at be because been before being between but by can
    could did do does down during each for from get go going got had has have he her here him his
    how i if into is it its just like made make many more most much must my never no not now of off
    only or other our out over please said says shall she should some than thank thanks that the
    their them then there these they this those through to too under until up us very we went were
    what when where which while who why with would you your""".split()
)
# CLD2 has outdated codes for these.
_CODES = {"iw": "he", "jw": "jv", "no": "nb"}


def normalize_code(tag: str | None) -> str | None:
    """The language of a tag, without its region or script.

    >>> normalize_code("de-AT"), normalize_code("EN_us"), normalize_code("")
    ('de', 'en', None)
    """
    return re.split("[-_]", (tag or "").strip())[0].lower() or None


def identify_language(text: str, declared: str | None = None) -> str | None:
    """The code of the main language, or None if the text is too short or doubtful.

    ``declared``, from a file's metadata, only settles a doubt in favour of the likeliest language.

    >>> identify_language("We left before the rain began."), identify_language("Anna kam.")
    ('en', None)
    """
    step = max(len(text) // _SAMPLES, _SAMPLE_SIZE)
    sample = "".join(text[at : at + _SAMPLE_SIZE] for at in range(0, len(text), step))
    words = _WORD.findall(unicodedata.normalize("NFC", _ADDRESS.sub("", sample)))
    code = _guess(words) if len(words) >= _MIN_WORDS else None
    if code and (len(words) >= _SHORT or _is_confirmed(code, words)):
        return code
    declared = normalize_code(declared)
    return declared if declared and declared == _guess(words, best_effort=True) else None


def _guess(words: list[str], best_effort: bool = False) -> str | None:
    import pycld2

    is_reliable, _, ranking = pycld2.detect(
        " ".join(words), isPlainText=True, bestEffort=best_effort
    )
    _, tag, percent, _ = ranking[0]
    code, is_reliable = tag.partition("-")[0], is_reliable and percent > 50
    return _CODES.get(code, code) if is_reliable and code not in ("un", "xx") else None


def _is_confirmed(code: str, words: list[str]) -> bool:
    """Whether the words that cannot be names bear out a guess. German nouns look like names."""
    common = words[:1] + [word for word in words[1:] if len(word) == 1 or not word.istitle()]
    if code == "en":
        return any(re.split("['’]", word)[0].lower() in _ENGLISH for word in common) or any(
            word.islower() and len(word) > 5 and word.endswith(("ed", "ly")) for word in common
        )
    if code == "de":
        return _guess(common, best_effort=True) == code
    return len(common) >= 6 and _guess(common) == code
