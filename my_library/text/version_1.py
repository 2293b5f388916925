"""The word lists of format version 1, whose archives do not hold them. They must never change."""

from my_library.text.languages import Language

_QUOTATION_PAIRS = {
    '"': '" “ ”',
    "``": "'' \"",
    "''": "''",
    "„": "“ ” \" ''",
    "“": '” “ "',
    "”": "”",
    "‟": "”",
    "»": "« »",
    "«": "»",
    "'": "' ’",
    "`": "'",
    "‚": "‘ ’ '",
    "‘": "’ '",
    "‛": "’",
    "›": "‹",
    "‹": "›",
}
_NEVER_FINAL = """
    Abb Abs Abt Adr Anm Az Bd Capt Col Dipl Dr Fa Fr Frl Gebr Gen Gov Hl Hr Hrn Hrsg Ing Kap Lt Mag
    Messrs Mlle Mme Mr Mrs Ms Mt Nr Prof Rep Rev Sen Sgt Sr St Tel Vgl allg bspw bzgl bzw ca cf dt
    ehem einschl engl evtl franz frz geb gegr gest ggf griech hl inkl insb ital kath lat lt sog vgl
    vs zzgl d.h e.g i.e u.a v.a z.B z.T
"""
_ABBREVIATIONS = """
    Aug Bros Co Corp Dec Dez Feb Inc Jan Jh Jr Ltd Mill Mio Mrd No Nov Oct Okt Sep Sept Str a.m
    p.m etc ff usf usw
"""
_SENTENCE_STARTS = """
    Aber Alle Allerdings Alles Als Also Am An Auch Auf Aus Außerdem Bei Beim Bereits Bis Bisher
    Da Dabei Dafür Daher Damit Danach Dann Das Dazu Dem Den Denn Dennoch Der Deshalb Die Dies Diese
    Dieser Dieses Doch Dort Du Durch Ein Eine Einem Einen Einer Einige Er Erst Es Für Gegen Gestern
    Habe Heute Hier Ich Ihr Im Immer In Inzwischen Jetzt Kein Keine Laut Leider Man Mehr Mein Meine
    Mit Nach Nachdem Neben Nicht Noch Nun Nur Ob Obwohl Ohne Schon Sehr Sein Seine Seit Sie So Trotz
    Um Und Unser Unsere Unter Viele Vom Von Vor Warum Was Wegen Weil Wenn Wer Wie Wir Wo Während Zu
    Zudem Zum Zur Zwar Über A After And As At But For He How However If It My Our Please She Thanks
    That The Then There These They This We What When You
"""
_SAYING_VERBS = """
    added answered asked asks called cried exclaimed replied said says shouted whispered
"""


def language(code: str | None) -> Language:
    """That version had one set of lists for German and English."""
    return Language(
        code,
        tokenizer="rules",
        final_marks=".!?…",
        quotation_pairs={mark: closers.split() for mark, closers in _QUOTATION_PAIRS.items()},
        never_final=set(_NEVER_FINAL.split()),
        abbreviations=set(_ABBREVIATIONS.split()),
        sentence_starts=set(_SENTENCE_STARTS.split()),
        saying_verbs=set(_SAYING_VERBS.split()),
        conjunctions={"und", "oder", "bzw", "sowie", "and", "or"},
        elisions={"s", "n", "ne", "nen", "tis", "twas", "em"},
        inner_endings=set(),
        address_ends='<>«»‹›“”„"',
        clitics=set(),
        names_take_clitics=False,
        bound_prefixes=set(),
    )
