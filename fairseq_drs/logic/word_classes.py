"""Kinds of English words that decide what a sentence commits its speaker to. All are lemmas."""


def _lemmas(text: str) -> frozenset[str]:
    return frozenset(text.split())


# With a clause that has its own tense. "Knew that p" and "did not know that p" both say p.
FACTIVE = _lemmas(
    """know realize realise regret discover notice remember recall forget learn find_out recognize
    resent understand aware glad sorry surprised happy sad proud"""
)
# "Proved that p" says p, and "did not prove that p" leaves it open.
VERIDICAL = _lemmas("prove show reveal demonstrate see true obvious clear certain evident")
COUNTERFACTIVE = _lemmas("false untrue")
# Whoever does this says that it is not so.
DISPUTING = _lemmas("deny dispute contest refute disavow disclaim gainsay")

# With a verb that has no tense. "Managed to win" is "won", also under a negation.
IMPLICATIVE = _lemmas("manage succeed bother dare happen remember condescend deign")
# "Failed to win" is "did not win", and "did not fail to win" is "won".
NEGATIVE_IMPLICATIVE = _lemmas("fail neglect forget omit")
# "Forced him to go" says that he went, and "refused to go" that he did not.
IMPLYING = _lemmas(
    """force make cause compel get have help see watch hear feel notice observe catch find begin
    start continue keep finish resume go_on end_up enjoy regret spend sit stand lie"""
)
DENYING = _lemmas("refuse decline avoid prevent pretend refrain")

# What such a modifier is said of need not be, or cannot be, what the noun or the verb says.
NONCOMMITTAL = _lemmas(
    """former ex erstwhile onetime one-time past previous future prospective potential possible
    probable likely alleged supposed purported putative presumed suspected so-called would-be
    apparent aspiring self-styled allegedly supposedly reportedly apparently seemingly possibly
    probably perhaps maybe formerly virtually practically"""
)
PRIVATIVE = _lemmas(
    "fake false counterfeit forged imaginary fictitious fictional mock sham bogus almost nearly"
)

# A small elephant is no small animal, and a good liar need not be good.
RELATIVE = _lemmas(
    """small little tiny large big huge tall short heavy fast slow good bad great poor clever
    skilful skillful competent excellent talented"""
)
# What is said of a group of men, or of a piece of paper, is said of men or of paper.
PARTITIVE = _lemmas("group bunch crowd couple pair herd flock pack gang piece slice bit lot")
# Verbs without an end point. Two such events can overlap, so each may go on after the other.
ACTIVITIES = _lemmas(
    """be have own live know love run swim walk drive ride fly work play sing dance talk speak laugh
    cry sleep wait sit stand rain snow study read write eat drink smoke travel watch"""
)
# The PMB gives "up a hill" and "down a hill" one role.
DIRECTIONS = _lemmas("up down over under above below across around past against off into onto")
