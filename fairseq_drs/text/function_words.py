"""The closed classes of each language, which WordNet lacks."""

_WORDS = {
    "en": """a about above across after again against all along also although am among an and
        another any anybody anyone anything anyway are around as at be because been before behind
        being below beside besides between beyond both but by can cannot could despite did do does
        during each either even every everybody everyone everything few finally for from had has
        have he her here hers herself him himself his how however i if in inside instead into is it
        its itself later many me meanwhile more moreover most much must my myself neither never
        nevertheless no nobody none nor not nothing now of often on once only onto or other others
        otherwise our ours ourselves outside over perhaps several shall she should since so some
        somebody someone something sometimes still such than that the their theirs them themselves
        then there therefore these they this those though through throughout thus to today together
        toward towards under unless until upon us was we were what whatever when whenever where
        whereas wherever whether which whichever while who whoever whom whose why with within
        without would yes yet you your yours yourself yourselves""",
    "de": """aber alle als also am an auch auf aus bei beim da dabei daher damit danach dann das
        dass dein deine dem den denn der deshalb die dies diese dieser dieses doch dort du ein eine
        einem einen einer er es für heute hier ich ihr ihre im in ist jeder jetzt kein keine man
        mein meine mit nach nicht niemand noch nun nur ob oder ohne seit sein seine sie so später
        trotzdem um und unser unsere viele vom von vor wann warum was weil wenn wer wie wir wo zu
        zum zur""",
    "it": """adesso al alla alle allora anche che chi ci ciò come con cosa da dal dalla dopo dove e
        egli era essa essi gli ha hanno ho i il in inoltre invece io l' la le lei lo loro lui ma
        mentre mi molti ne nel nella nessuno noi non o oggi ogni ora per perché però poi quando
        quella quello questa queste questi questo qui quindi se si sono su tu tutti un un' una uno
        voi è""",
    "nl": """aan alle als bij daar daarna daarom dan dat de deze die dit door dus een en er geen
        haar hebben heeft het hier hij hoe hun iedereen ik in is je jij jullie later maar men met
        mijn na niemand niet nu of om omdat ons onze ook op toch toen u uit van vandaag veel voor
        waar waarom wanneer was wat we wie wij ze zij zijn zo""",
}
FUNCTION_WORDS = {language: frozenset(words.split()) for language, words in _WORDS.items()}
LANGUAGES = tuple(_WORDS)
