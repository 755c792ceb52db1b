"""English words that carry grammar, not meaning."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Never given a sense, though WordNet lists many: "it" as information technology, "a" as a vitamin.
FUNCTION_WORDS = word_set(
    """
    a an the this that these those i me my myself you your yours yourself yourselves he him his
    himself she her hers herself it its itself we us our ours ourselves they them their theirs
    themselves who whom whose which what when where why how whoever whatever whichever thou thee
    thy thine thyself ye and or nor but if because although whether unless lest than whereas as at
    of to for from with into onto upon unto among amongst against during via per n't no
    could would should shall shalt cannot ca wo 'll 'd anybody anyone anything everybody everyone
    everything somebody someone something none nobody non re co pre de un oh ah mr mrs ms etc
    im ive hes shes theyre theyve theyll youre youve youll weve thats whats theres heres whos dont
    doesnt didnt isnt arent wasnt werent hasnt havent hadnt couldnt wouldnt shouldnt aint
    lol lmao rofl omg idk imo imho btw tbh smh fyi wtf haha hahaha ha hehe yo hey hi um uh hmm eh
    vs et al rn af ugh meh aw hm ho fr ngl def dm ed tis twas
    """
)

# Left out of contexts and glosses as well: mostly function words, though they can have a sense.
# Stored profiles depend on this whole set, so a change needs a new gloss_profiles.VERSION.
STOP_WORDS = FUNCTION_WORDS | word_set(
    """
    be am is are was were been being 's 'm 're 've have has had having do does did doing done
    can may might must will in on by up down out off over under about above below after before
    between through within without again all any both each either neither every few many more most
    much other another some such same so too very just only also then there here now once while
    until since though yet one own not didn't don't doesn't can't won't isn't wasn't it's e.g. i.e.
    """
)

# Words that begin a new phrase or clause, and so end a verb's object.
LINKS = word_set("to for with at from into by as than and or but if when because while who which")
DETERMINERS = word_set("a an the this these those what which my your his her its our their thy")
NUMBER_WORDS = word_set("one two three four five six seven eight nine ten eleven twelve")

# Words that can stand between a phrasal verb's object and the end of its phrase.
PARTICLES = word_set(
    "up down out off on in over away back around round about along through apart aside together"
)

# Words before a person's name that are no part of it.
TITLES = word_set(
    """
    mr mrs ms miss mister dr doctor prof professor sir dame lady lord madam madame mme president
    vice senator sen governor gov representative rep congressman congresswoman speaker secretary
    minister prime chancellor mayor judge justice chief general gen colonel col major captain capt
    lieutenant lt sergeant sgt admiral rev reverend father king queen prince princess pope aunt
    uncle chairman ambassador
    """
)
# Grammar that is in none of the sets above, and that a wordnet therefore rightly lacks.
OTHER_GRAMMAR = word_set(
    """
    toward towards amid amidst atop beside despite versus else others whenever whereby wherein
    whereof whereupon whilst whomever whither oneself albeit ought ll ve hath doth
    """
)
