"""The texts that the page offers for a first try."""

from typing import NamedTuple


class Example(NamedTuple):
    task: str
    model: str | None
    text: str


EXAMPLES = {
    "German dialogue": Example(
        "segment",
        None,
        "»Der Schlüssel«, sagte die Wirtin – sie suchte schon in der Schürze –, »lag gestern noch "
        "auf dem Brett. Haben Sie ihn genommen?«\n\n"
        "Der Gast, der am Ofen saß, antwortete, dass er nichts gesehen habe, weil es dunkel war, "
        "als er kam.",
    ),
    "English dialogue": Example(
        "segment",
        None,
        "“The ladder,” said the gardener, who had not looked up, “was here when I left. Did you "
        "move it?”\n\n"
        "The boy (he was barely ten) answered that he had only borrowed it, because the kite that "
        "his sister had made was caught in the pear tree.",
    ),
    "A long sentence": Example(
        "parse",
        "en-parser-fast",
        "When the last ferry had left the harbour, the old keeper, who had watched the weather all "
        "afternoon from the window of his kitchen, climbed the narrow stairs of the lighthouse, "
        "lit the lamp that his father had lit before him, and wrote in the heavy book on the table "
        "that the wind was turning and that nobody should sail before morning.",
    ),
    "A news story": Example(
        "subevents",
        None,
        "A fire swept through a warehouse near the port on Friday, injuring three workers and "
        "destroying tons of grain. During the fire, a wall collapsed and two tanks exploded, "
        "officials said.\n\n"
        "On Saturday, dock workers began a strike. During the strike, they marched to the town "
        "hall and blocked the main gate, and police arrested five people.",
    ),
}
