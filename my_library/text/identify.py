"""Tell the language of a text."""

import re
import unicodedata

import regex

_SAMPLES = 20
_SAMPLE_SIZE = 1000
_ADDRESS = re.compile(r"(?<!\S)\S*(?:@|://|www\.)\S*")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{L}\p{M}]+(?:['’]\p{L}+)?")
_MIN_WORDS = 4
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
    import pycld2

    step = max(len(text) // _SAMPLES, _SAMPLE_SIZE)
    sample = "".join(text[at : at + _SAMPLE_SIZE] for at in range(0, len(text), step))
    words = _WORD.findall(unicodedata.normalize("NFC", _ADDRESS.sub("", sample)))

    def guess(best_effort: bool) -> str | None:
        is_reliable, _, ranking = pycld2.detect(
            " ".join(words), isPlainText=True, bestEffort=best_effort
        )
        code = ranking[0][1].partition("-")[0]
        return _CODES.get(code, code) if is_reliable and code not in ("un", "xx") else None

    if len(words) >= _MIN_WORDS and (code := guess(best_effort=False)):
        return code
    declared = normalize_code(declared)
    return declared if declared and declared == guess(best_effort=True) else None
