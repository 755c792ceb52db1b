"""Name a wordnet and a tagger that exist for a language, for use in messages."""

from wsdengine.text.language import ENGLISH, plain_code

# The languages for which spaCy publishes a pipeline called CODE_core_news_md.
_NEWS_PIPELINES = (
    "ca", "da", "de", "el", "es", "fi", "fr", "hr", "it", "ja", "ko", "lt", "mk", "nb", "nl", "pl",
    "pt", "ro", "ru", "sl", "sv", "uk",
)  # fmt: skip
_PIPELINES = {code: f"{code}_core_news_md" for code in _NEWS_PIPELINES} | {"zh": "zh_core_web_md"}


def wordnet_for(code: str) -> str | None:
    """The newest version of a wordnet that wn can download for a language, if it knows of one."""
    import wn

    from wsdengine.lexicon.sources import DEFAULT

    if code == ENGLISH:
        return DEFAULT
    for name, project in wn.config.index.items():  # type: ignore[attr-defined]
        if plain_code(project["language"] or "") == code:
            for version, resource in project["versions"].items():
                if resource["resource_urls"]:
                    return f"{name}:{version}"
    return None


def how_to_annotate(code: str) -> str:
    """How to annotate text in a language, as the end of a message."""
    wordnet = wordnet_for(code)
    if code == ENGLISH:
        return f"Annotate it with an English lexicon: --lexicon {wordnet}"
    if wordnet is None:
        return (
            f"wn can download no wordnet for '{code}'. If you have one as a WN-LMF file, name "
            "it with --lexicon, and a spaCy pipeline for the language with --tagger."
        )
    if code not in _PIPELINES:
        return f"Annotate it as CoNLL-U, or with a --tagger of your own, and: --lexicon {wordnet}"
    return (
        "Annotate it with a wordnet and a spaCy pipeline for that language, such as: "
        f"--lexicon {wordnet} --tagger spacy:{_PIPELINES[code]}"
    )
