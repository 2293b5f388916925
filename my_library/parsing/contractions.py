"""Which tokens are several words, as "im" is "in dem". It is learned into the vocabulary."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from allennlp.data import Vocabulary

from my_library.text.conllu import Sentence

# An entry is a token and its words, or a token, a clue and its weight, with tabs between them.
EXPANSIONS, CLUES = "contractions", "contraction_clues"
_MIN_RARER_COUNT = 10
# A token that only splits in two, such as "its" for "it's", may be a slip of the pen. So it must
# do that more often: a least count, and a least share for the context to be asked.
_MIN_PLAIN_SPLITS, _MIN_ONE_LETTER_SPLITS = 3, 10
_MIN_SHARE, _MIN_PLAIN_SHARE = 0.03, 0.4


def _clues(forms: Sequence[str], at: int) -> list[str]:
    before, after = (forms[i].lower() if 0 <= i < len(forms) else "" for i in (at - 1, at + 1))
    return [f"<{before}", f"<-{before[-2:]}", f"<-{before[-3:]}", f">{after}", f">-{after[-4:]}"]


def learn_contractions(sentences: Iterable[Sentence]) -> dict[str, list[str]]:
    """The entries of both namespaces. A token is expanded by its context, or as it mostly is.

    An abbreviation never is.
    """
    texts = []
    readings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for sentence in sentences:
        texts.append(tokens := _tokens(sentence))
        for form, words in tokens:
            readings[form][words] += 1
    entries: dict[str, list[str]] = {EXPANSIONS: [], CLUES: []}
    for form, counts in readings.items():
        whole = counts.pop((), 0)
        if not (expanded := counts.total()) or form.endswith("."):
            continue
        words = counts.most_common(1)[0][0]
        is_plain = "".join(words) == form
        least = _MIN_PLAIN_SPLITS if len(words[-1]) > 1 else _MIN_ONE_LETTER_SPLITS
        share = _MIN_PLAIN_SHARE if is_plain else _MIN_SHARE
        if min(whole, expanded) >= max(_MIN_RARER_COUNT, share * (whole + expanded)):
            entries[CLUES] += [f"{form}\t{a}\t{b:.2f}" for a, b in _weigh_clues(form, texts)]
        elif expanded <= whole or is_plain and expanded < least:
            continue
        entries[EXPANSIONS].append("\t".join([form, *words]))
    return entries


def _tokens(sentence: Sentence) -> list[tuple[str, tuple[str, ...]]]:
    """Each token in lower case, with its words if it has several."""
    tokens, words, covered = [], sentence.words, 0
    for row in sentence.rows:
        first, _, last = row.id.partition("-")
        if first.isdigit() and int(first) > covered:
            covered = int(last or first)
            inner = words[int(first) - 1 : covered] if last else ()
            tokens.append((row.form.lower(), tuple(word.form.lower() for word in inner)))
    return tokens


def _weigh_clues(
    form: str, texts: Sequence[Sequence[tuple[str, tuple[str, ...]]]]
) -> list[tuple[str, float]]:
    """A logistic regression. The empty clue is its bias."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    rows, is_expanded = [], []
    for tokens in texts:
        for at, (token, words) in enumerate(tokens):
            if token == form:
                rows.append(dict.fromkeys(_clues([each for each, _ in tokens], at), 1))
                is_expanded.append(bool(words))
    features = DictVectorizer(sparse=False)
    model = LogisticRegression(max_iter=1000).fit(features.fit_transform(rows), is_expanded)
    return [("", model.intercept_[0]), *zip(features.feature_names_, model.coef_[0], strict=True)]


class Contractions:
    """``known`` has the tokens that are always expanded, whatever the treebank shows."""

    def __init__(self, vocab: Vocabulary, known: Mapping[str, list[str]] | None = None) -> None:
        def entries(namespace: str) -> list[list[str]]:
            tokens = vocab.get_token_to_index_vocabulary(namespace)
            return [each.split("\t") for each in tokens if "\t" in each]

        # Of several entries for a token, the first wins.
        learned = {form: words for form, *words in reversed(entries(EXPANSIONS))}
        self.expansions = learned | dict(known or {})
        self.weights = {
            (form, clue): float(weight)
            for form, clue, weight in entries(CLUES)
            if form not in (known or ())
        }

    def expand(self, forms: Sequence[str], at: int) -> list[str] | None:
        """The words of the token ``forms[at]``, if it has several."""
        form, lower = forms[at], forms[at].lower()
        if (words := self.expansions.get(lower)) is None:
            return None
        if (lower, "") in self.weights:
            clues = ("", *_clues(forms, at))
            if sum(self.weights.get((lower, clue), 0) for clue in clues) < 0:
                return None
        if "".join(words) == lower:
            return [form[: len(words[0])], *words[1:]]
        return [words[0].capitalize() if form[0].isupper() else words[0], *words[1:]]
