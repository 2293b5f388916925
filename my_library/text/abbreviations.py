"""The abbreviations that spaCy and the Moses tokenizer know, for a config to import."""

from importlib import import_module


def library_abbreviations(code: str) -> list[str]:
    """Without their last full stop. A language that neither library has gets none.

    >>> "Mio" in library_abbreviations("de"), library_abbreviations("und")
    (True, [])
    """
    from sacremoses.corpus import NonbreakingPrefixes

    moses = NonbreakingPrefixes()
    found = list(moses.words(code)) if code in moses.available_langs else []
    try:
        exceptions = import_module(f"spacy.lang.{code}.tokenizer_exceptions").TOKENIZER_EXCEPTIONS
    except ModuleNotFoundError:
        exceptions = {}
    found += [each[:-1] for each in exceptions if each.endswith(".")]
    words = {each.split()[0] for each in found if each[:1].isalpha()}
    return sorted(word for word in words if len(word) > 1)
