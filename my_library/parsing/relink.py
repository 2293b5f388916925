"""Join the parses of the parts into one tree (Hildebrand et al. 2020, sections 5.1-5.4)."""

from collections.abc import Sequence
from typing import NamedTuple

from allennlp.common import FromParams, Registrable

from my_library.parsing.analysis import Analysis
from my_library.parsing.split import Split


class Assembly(NamedTuple):
    """A tree under repair. ``roots`` gives the index of each part's root word in ``words``.

    ``whole`` is the parse of the unsplit sentence. Every step leaves ``words`` one tree.
    """

    cut: Split
    words: list[Analysis]
    roots: list[int]
    whole: Sequence[Analysis]

    def attach(self, word: int, head: int) -> None:
        """Give a word a new head (both are indices), unless that is no word or makes a cycle."""
        ancestor = head
        while ancestor not in (word, -1):
            ancestor = self.words[ancestor].head - 1
        if ancestor != word and head >= 0 and head not in self.cut.commas:
            self.words[word] = self.words[word]._replace(head=head + 1)


class RootStrategy(Registrable):
    """Chooses the head of each subordinate part's root, which starts below its parent's root."""

    default_implementation = "SubRootsLikeOrgParseIfPossible"

    def __call__(self, tree: Assembly) -> None:
        """SubRootToUpperRoot leaves it there."""


RootStrategy.register("SubRootToUpperRoot")(RootStrategy)


@RootStrategy.register("SubRootsLikeOrgParseIfPossible")
class SubRootsLikeOrgParse(RootStrategy):
    def __call__(self, tree: Assembly) -> None:
        for root in tree.roots[1:]:
            tree.attach(root, tree.whole[root].head - 1)


class CommaStrategy(Registrable):
    """Chooses the head of each removed comma, which starts below the main root."""

    default_implementation = "CommaToItsClause"

    def __call__(self, tree: Assembly) -> None:
        """AllCommaToMainRoot leaves it there, as UD 2.2 mostly does."""


CommaStrategy.register("AllCommaToMainRoot")(CommaStrategy)


@CommaStrategy.register("AllCommaLikeOrgParse")
class CommaLikeOrgParse(CommaStrategy):
    def __call__(self, tree: Assembly) -> None:
        for comma in tree.cut.commas:
            tree.attach(comma, tree.whole[comma].head - 1)


@CommaStrategy.register("CommaToItsClause")
class CommaToItsClause(CommaStrategy):
    """Not in the paper: current UD attaches a comma to the clause that it sets off."""

    def __call__(self, tree: Assembly) -> None:
        for comma, part in tree.cut.commas.items():
            tree.attach(comma, tree.roots[part])


class PronounStrategy(Registrable):
    """Mends relative pronouns, which look like articles once their clause stands alone."""

    default_implementation = "RelPronLikeOrgParse"

    def __call__(self, tree: Assembly) -> None:
        """ChangeNothing keeps the part's tags."""


PronounStrategy.register("ChangeNothing")(PronounStrategy)


@PronounStrategy.register("RelPronLikeOrgParse")
class RelPronLikeOrgParse(PronounStrategy):
    def __call__(self, tree: Assembly) -> None:
        for at, (_, upos, xpos, feats, _, _) in enumerate(tree.whole):
            if xpos in ("PRELS", "PRELAT") or "PronType=Rel" in feats:
                tree.words[at] = tree.words[at]._replace(upos=upos, xpos=xpos, feats=feats)


class Relinker(FromParams):
    def __init__(
        self,
        roots: RootStrategy | None = None,
        commas: CommaStrategy | None = None,
        pronouns: PronounStrategy | None = None,
    ) -> None:
        self.strategies = (
            roots or SubRootsLikeOrgParse(),
            commas or CommaToItsClause(),
            pronouns or RelPronLikeOrgParse(),
        )

    def __call__(
        self, cut: Split, parses: Sequence[Sequence[Analysis]], whole: Sequence[Analysis]
    ) -> list[Analysis]:
        """One tree from one tree for each part.

        The paper does not say how a subordinate root is labelled. As in its example, the root gets
        its relation from the whole parse, or ``dep`` if it is the root there too.
        """
        tree = Assembly(cut, list(whole), [], whole)
        for part, parse in zip(cut.parts, parses, strict=True):
            for at, word in zip(part.words, parse, strict=True):
                if word.head:
                    tree.words[at] = word._replace(head=part.words[word.head - 1] + 1)
                    continue
                tree.roots.append(at)
                if part.parent is not None:
                    deprel = whole[at].deprel if whole[at].head else "dep"
                    word = word._replace(head=tree.roots[part.parent] + 1, deprel=deprel)
                tree.words[at] = word
        for at in cut.commas:
            tree.words[at] = whole[at]._replace(
                upos="PUNCT", head=tree.roots[0] + 1, deprel="punct"
            )
        for strategy in self.strategies:
            strategy(tree)
        return tree.words


def join_parts(
    forms: Sequence[str], cut: Split, parses: Sequence[Sequence[Analysis]]
) -> list[Analysis]:
    """One tree for a sentence that is too long to parse whole. A part's root becomes a ``dep``."""
    unknown = [Analysis(form, "_", "_", "_", 0, "root") for form in forms]
    return Relinker(RootStrategy(), CommaToItsClause(), PronounStrategy())(cut, parses, unknown)
