"""The options that several commands share."""

from enum import StrEnum
from typing import Annotated

from typer import Option

from wsdengine.cli.groups import group as group
from wsdengine.pairs import pairs as pairs


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


METHODS = "hybrid (the default for English), gloss-dfr, dfr, lesk, first-sense, random."
SENSE = "A sense key, a synset id, an ILI, a name such as bank.n.02, or a meaning."
WORDS = "Words in any form, phrases in quotes, patterns such as econom*, or names of senses."

Db = Annotated[
    str | None,
    Option(
        metavar="PATH|URL",
        help="A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.",
    ),
]
Corpus = Annotated[str | None, Option(metavar="NAME", help="Needed if there are several.")]
Lexicon = Annotated[
    str | None, Option(metavar="ID", help="Such as omw-en:2.0. Default: the first English one.")
]
SenseChoice = Annotated[
    str | None,
    Option(metavar="all|wordnet", help="wordnet leaves out the supplement's modern senses."),
]
Method = Annotated[str | None, Option(metavar="NAME", help=f"{METHODS} A corpus keeps its own.")]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="An option of the method. Repeatable."),
]
Run = Annotated[
    int | None, Option(metavar="ID", help="Another run than the current one, uncorrected.")
]
Senses = Annotated[
    list[str] | None,
    Option(metavar="NAME", help=f"{SENSE} Repeatable."),
]
Ancestors = Annotated[
    list[str] | None, Option(metavar="NAME", help="Any kind of this sense. Repeatable.")
]
Supersenses = Annotated[
    list[str] | None, Option(metavar="NAME", help="A class such as noun.animal. Repeatable.")
]
PartsOfSpeech = Annotated[
    list[str] | None, Option(metavar="n|v|a|r", help="A part of speech. Repeatable.")
]
Where = Annotated[
    list[str] | None,
    Option(
        metavar="FIELD=VALUE",
        help="Only documents with this metadata. Repeatable; values of one field are alternatives.",
    ),
]
Bin = Annotated[
    str | None, Option(metavar="N|year|month", help="Merge numbers or dates: 10 gives decades.")
]
MinConfidence = Annotated[
    float | None, Option(metavar="P", help="Only uses with at least this confidence, from 0 to 1.")
]
Output = Annotated[Format, Option("--format", help="How to print the result.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the file if it exists.")]
