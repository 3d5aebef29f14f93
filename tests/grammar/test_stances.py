"""What the default model's table makes of each clause. The expected values are model-labelled."""

import random
from itertools import product

import pytest

from fairseq_drs import entails


@pytest.fixture(params=["clauses", "sbn"])
def parse(request, shipped):
    return shipped("en-small", notation=request.param).parse


def event(drs, word):
    return next(each for each in drs.events() if each.word.split()[0] == word)


@pytest.mark.parametrize(
    ("text", "word", "status"),
    [
        ("Tom failed to leave.", "leave", "negated"),
        ("He refused to comment, apart from saying that he left.", "saying", "asserted"),
        ("Any student who cheated was expelled.", "cheated", "possible"),
        ("The student who cheated was expelled.", "cheated", "asserted"),
        ("One more step and I shoot.", "shoot", "conditional"),
        ("Good food and the staff are kind.", "kind", "asserted"),
        ("Mayor took bribes: report", "took", "reported"),
        ("Rebels seized the town — sources", "seized", "reported"),
        ("Bank misled its customers, lawsuit claims", "misled", "reported"),
        ("Minister lied, inquiry hears", "lied", "reported"),
        ("Tom sang, Ann listened.", "sang", "asserted"),
        ("We won, guys.", "won", "asserted"),
        ("He bought one thing: bread.", "bought", "asserted"),
        ("The alleged attack killed two people.", "killed", "reported"),
        ("The alleged attacker fled.", "fled", "asserted"),
        ("The alleged fraud was discovered in May.", "discovered", "asserted"),
        ("The proposed law requires labels.", "requires", "possible"),
        ("The proposed law angered farmers.", "angered", "asserted"),
        ("The rumour is that the bank failed.", "failed", "reported"),
        ("The fear is that the road is closed.", "closed", "possible"),
        ("The truth is that the bank failed.", "failed", "asserted"),
        ("The problem is not that he lied.", "lied", "possible"),
        ("The reason may be that he lied.", "lied", "possible"),
        ("The question is whether he lied.", "lied", "possible"),
        ("Chances are he left.", "left", "possible"),
        ("His point is that the firm lied.", "lied", "reported"),
        ("What he said is that the bank failed.", "failed", "reported"),
        ("All I know is that he left.", "left", "asserted"),
        ("It's as if he left.", "left", "possible"),
        ("That is why he left.", "left", "asserted"),
        ("This is because he lied.", "lied", "asserted"),
        ("The theory: a comet killed the dinosaurs.", "killed", "possible"),
        ("Police: Man stole car", "stole", "possible"),
        ("The result: the bank failed.", "failed", "asserted"),
        ("Update: the bank failed.", "failed", "asserted"),
        ("Had it not rained, we would have won.", "rained", "conditional"),
        ("We would have won had it not rained.", "rained", "conditional"),
        ("Had my car fixed and I would recommend them.", "fixed", "asserted"),
        ("She had the car fixed, as anyone would.", "fixed", "asserted"),
        ("Assuming he left, we can start.", "left", "conditional"),
        ("Assuming the worst, he left.", "left", "asserted"),
        ("He was fired not because he lied but because he stole.", "lied", "possible"),
        ("He was fired not only because he lied but because he stole.", "lied", "asserted"),
        ("Nobody who saw the crash survived.", "saw", "possible"),
        ("Somebody who saw the crash survived.", "saw", "asserted"),
        ("He lied, I guess.", "lied", "reported"),
        ("He lied, it seems.", "lied", "reported"),
        ("The king killed his brother, so the story goes.", "killed", "reported"),
        ("The guests arrived, so the cook goes.", "arrived", "asserted"),
        ("He lied, I know.", "lied", "asserted"),
        ("There are fears he killed her.", "killed", "possible"),
        ("There are fears the ship sank.", "sank", "possible"),
        ("There is a chance the pilot saw the tower.", "saw", "possible"),
        ("There were rumours the bank had failed.", "failed", "reported"),
        ("Officials dismissed suggestions the talks had collapsed.", "collapsed", "denied"),
        ("Songs she wrote are popular.", "wrote", "asserted"),
        ("They veto projects they deem harmful.", "deem", "asserted"),
        ("This is not the first time the flag has been used.", "used", "asserted"),
        ("I read the message he left.", "left", "asserted"),
        ("It is a problem I helped him with.", "helped", "asserted"),
        ("The reason he sold the farm is clear.", "sold", "asserted"),
        ("I like the way he sang the song.", "sang", "asserted"),
        ("I remember the day he sold the farm.", "sold", "asserted"),
        ("It is time he left.", "left", "possible"),
        ("It's high time the council repaired the road.", "repaired", "possible"),
        ("It was the first time he left.", "left", "asserted"),
        ("It was time, because the bell rang.", "rang", "asserted"),
        ("As police tell it, the driver fled.", "fled", "reported"),
        ("As Ann sees it, the plan failed.", "failed", "reported"),
        ("As the story goes, the monk burned the library.", "burned", "reported"),
        ("As he saw it, he braked.", "braked", "asserted"),
        ("As luck would have it, the driver fled.", "fled", "asserted"),
        ("Tom was going to leave.", "leave", "possible"),
        ("Little did Ravi suspect the trick.", "suspect", "negated"),
        ("Moreau said no.", "said", "asserted"),
        ("Moreau said no prayers.", "said", "negated"),
        ("There is no way that he wrote this.", "wrote", "possible"),
        ("Little is known about him.", "known", "asserted"),
        ("The ministry has yet to publish the figures.", "publish", "negated"),
        ("It rained, yet the ministry published the figures.", "published", "asserted"),
        ("Reports of soldiers looting shops could not be verified.", "looting", "possible"),
        ("A crowd of soldiers looting shops fled.", "looting", "asserted"),
        ("The rule lets farmers sell raw milk.", "sell", "possible"),
        ("The suspect allegedly stabbed a guard and fled.", "fled", "reported"),
        ("Tom allegedly stabbed a guard, and Ann fled.", "fled", "asserted"),
        ("The army has all but defeated the rebels.", "defeated", "negated"),
        ("All but two of the men left.", "left", "asserted"),
        ("The trader is suspected of rigging prices.", "rigging", "reported"),
        ("The town complained of falling sales.", "falling", "asserted"),
        ("Tom is going to leave.", "leave", "asserted"),
        ("Tom had better leave.", "leave", "necessary"),
        ("Tom had left.", "left", "asserted"),
        ("The regulator banned the firm from selling insurance.", "selling", "possible"),
        ("In the words of the coroner, the nurse neglected him.", "neglected", "reported"),
        ("In view of the delay, the nurse left.", "left", "asserted"),
        ("She denied having met the lobbyist.", "met", "denied"),
        ("She agreed, having met the lobbyist.", "met", "asserted"),
        ("The judge found no proof that Tom forged the will.", "forged", "possible"),
        ("He resigned amid allegations he took bribes.", "took", "reported"),
        ("He read the report Ann wrote.", "wrote", "asserted"),
        ("They sought proof that Tom lied.", "lied", "possible"),
        ("The fact that Tom lied hurt Ann.", "lied", "asserted"),
        ("It was not Tom who broke the window.", "broke", "negated"),
        ("It may have been the cook who poisoned him.", "poisoned", "possible"),
        ("It was Tom who broke the window.", "broke", "asserted"),
        ("Ann is not the woman who broke the window.", "broke", "asserted"),
        ("The mayor refused to sign.", "sign", "negated"),
        ("Tom was not able to leave.", "leave", "negated"),
        ("Tom pretended to sign the deal.", "sign", "negated"),
        ("The minister ruled out raising taxes.", "raising", "negated"),
        ("The fence stopped the sheep from escaping.", "escaping", "negated"),
        ("Prosecutors accused Novak of bribing a judge.", "bribing", "reported"),
        ("Tom was arrested on suspicion of stealing the car.", "stealing", "reported"),
        ("He was charged with stealing a van.", "stealing", "reported"),
        ("She insisted on paying the bill.", "paying", "possible"),
        ("A jury acquitted Tom of killing Ann.", "killing", "possible"),
        ("Marsh rejected the suggestion that the council sold the park.", "sold", "denied"),
        ("Rumours that Tom stole the money are false.", "stole", "denied"),
        ('Lindqvist said, "The idea that we hid the losses is absurd."', "hid", "denied"),
        ("The plan would have created 500 jobs.", "created", "conditional"),
        ("Had Tom paid, Ann would have stayed.", "paid", "conditional"),
        ("Had Tom paid, Ann would have stayed.", "stayed", "conditional"),
        ("Ann will leave unless Tom pays.", "leave", "conditional"),
        ("The council sold the library to pay its debts.", "pay", "possible"),
        ("Tom tried to keep the price low.", "keep", "possible"),
        ("The driver neither braked nor swerved.", "braked", "negated"),
        ("The driver neither braked nor swerved.", "swerved", "negated"),
        ("He did not eat or drink.", "drink", "negated"),
        ("Tom is not going to leave.", "leave", "negated"),
        ("Invoice paid: No.", "paid", "negated"),
        ("Tom did not say that Ann left.", "left", "possible"),
        ("He died before he finished the book.", "finished", "possible"),
        ("Tom blicked that Ann left.", "left", "possible"),
        ("Were the bridge repaired, trucks would use it.", "repaired", "conditional"),
        pytest.param(
            "Were the bridge wider, trucks would use it.",
            "wider",
            "conditional",
            marks=pytest.mark.xfail(reason="In clauses the adjective gets no tense."),
        ),
        ("Officials say the tunnel, which flooded twice, collapsed.", "collapsed", "reported"),
        ("Neighbours suspected the landlord of starting the fire.", "starting", "reported"),
        ("God save the queen.", "save", "possible"),
        ("Heaven help us.", "help", "possible"),
        ("God saves sinners.", "saves", "asserted"),
        ("God put him there.", "put", "asserted"),
        ("Those who love God help others.", "help", "asserted"),
        ("In theory, the filter removes lead.", "removes", "possible"),
        ("Under the proposal, tenants pay a flat fee.", "pay", "possible"),
        ("In the novel, a whale sinks the ship and kills the crew.", "kills", "possible"),
        ("Otherwise the bank takes the house.", "takes", "conditional"),
        ("The scheme saves money, in principle.", "saves", "possible"),
        ("In all likelihood the thief forced the door and took the key.", "took", "possible"),
        ("The bank ostensibly lent the money.", "lent", "possible"),
        ("For all we know, the porter hid the key.", "hid", "possible"),
        ("Maybe the pump broke and the cellar flooded.", "flooded", "possible"),
        ("Allegedly the clerk forged it and the judge signed it.", "signed", "reported"),
        ("The idea that vaccines cause autism persists.", "cause", "possible"),
        ("Only then did she open the letter.", "open", "asserted"),
        ("They need someone who speaks Polish.", "speaks", "possible"),
        ("We are looking for a nurse who has worked abroad.", "worked", "possible"),
        ("Under no circumstances does the firm sell data.", "sell", "negated"),
        ("In the event of a fire, the doors open.", "open", "conditional"),
        ("In the event that he resigns, they drop the charges.", "resigns", "conditional"),
        # Here no rule may fire.
        ("They need the guide who speaks Polish.", "speaks", "asserted"),
        ("We are looking at a nurse who has worked abroad.", "worked", "asserted"),
        ("Did nobody sell the data?", "sell", "questioned"),
        ("In the event, the doors opened.", "opened", "asserted"),
        ("She spoke in the event that Ann organised.", "organised", "asserted"),
        ("Maybe the pump broke, but the cellar stayed dry.", "stayed", "asserted"),
        ("The pump probably broke and the cellar flooded.", "flooded", "asserted"),
        ("She specialised in theory.", "specialised", "asserted"),
        ("Under the bridge, a man sells fish.", "sells", "asserted"),
        ("She starred in the film.", "starred", "asserted"),
        ("After the film, we ate.", "ate", "asserted"),
        ("He thinks otherwise.", "thinks", "asserted"),
        ("Otherwise the trip went well.", "went", "asserted"),
        ("In theory classes, the pupils slept.", "slept", "asserted"),
        ("Tom chose to sing.", "sing", "asserted"),
        ("Tom managed to leave.", "leave", "asserted"),
        ("Tom did not fail to leave.", "leave", "asserted"),
        ("Tom had to leave.", "leave", "asserted"),
        ("On hearing the news, she left.", "hearing", "asserted"),
        ("Ann did not know that Tom left.", "left", "asserted"),
        ("The fact that Tom left surprised Ann.", "left", "asserted"),
        ("Ann rejected the car that Tom bought.", "bought", "asserted"),
        ("He did not stop and fled.", "fled", "asserted"),
        ("Tom did not leave because it rained.", "rained", "asserted"),
        (
            "The virus not only damages the liver; it can also cause blindness.",
            "damages",
            "asserted",
        ),
        ("The ferry left without a problem.", "left", "asserted"),
        ("He did not close the bridge, which opened in May 1998.", "opened", "asserted"),
    ],
)
def test_the_status(text, word, status, parse):
    assert event(parse(text), word).status == status


@pytest.mark.parametrize(
    ("text", "word", "status"),
    [
        ("If Tom does not pay, Anna will not leave.", "pay", "conditional"),
        ("If Tom does not pay, Anna will not leave.", "leave", "conditional"),
        ("Did Tom not pay?", "pay", "questioned"),
        ("The refinery might not reopen.", "reopen", "possible"),
        ("Ann denied that Tom did not pay.", "pay", "denied"),
    ],
)
def test_a_negation_shows_beside_another_status(text, word, status, parse):
    found, affirmed = event(parse(text), word), event(parse(text.replace(" not", "")), word)
    assert (found.status, found.negated, found.rows()[0]["negated"]) == (status, True, True)
    assert (affirmed.status, affirmed.negated) == (status, False)


@pytest.mark.parametrize(
    ("text", "word", "source"),
    [
        ('"We lost the contract," Marsh said. "The plant will close in June."', "close", "Marsh"),
        (
            '"The plan is dead. We will not revive it. Nobody wants it," Marsh said.',
            "dead",
            "Marsh",
        ),
        (
            '"The plan is dead. We will not revive it. Nobody wants it," Marsh said.',
            "revive",
            "Marsh",
        ),
        ('"The ferry," snapped Rolf, "left without the mail."', "left", "Rolf"),
        ('Marsh said: "We lost.\n\n"The plant closed."', "closed", "Marsh"),
        (
            "Exports fell by a third, according to the statistics office.",
            "fell",
            "the statistics office",
        ),
        ('The \'big deal fell. "We lost. The plant closed," Marsh said.', "lost", "Marsh"),
        ("In Lee's view, the plan failed.", "failed", "Lee"),
        ('"I quit," she said.', "quit", "she"),
        ("Soto added the Polar Fund had bought the mine.", "bought", "Soto"),
        ("Prosecutors accused Novak of bribing a judge.", "bribing", "Prosecutors"),
        ("Ann said the man who stole the car fled.", "stole", "Ann"),
        ("Tom wants to leave.", "leave", "Tom"),
        (
            'Keller said the sale was approved by chairman Paul Weiss. "Weiss asked me to sign it,"'
            " he said.",
            "asked",
            "Keller",
        ),
        # Here nobody is the source.
        ("The review set the levels needed to keep the rise small.", "keep", None),
        ("The fence stopped the sheep from escaping.", "escaping", None),
        ("The company stands accused of dumping waste.", "dumping", None),
        ('"We lost," Marsh said. The plant closed.', "closed", None),
        ('"We lost," Marsh said.\n\n"You lied."', "lied", None),
    ],
)
def test_who_says_it(text, word, source, parse):
    found = event(parse(text), word)
    assert found.source == source and (found.status != "asserted" or not source)


@pytest.mark.parametrize(
    ("premise", "claim"),
    [
        ("Rumours that Tom stole the money are false.", "Tom stole the money."),
        ("A jury acquitted Tom of killing Ann.", "Tom killed Ann."),
        ("The driver neither braked nor swerved.", "The driver swerved."),
        ("Exports fell, according to the office.", "Exports fell."),
        ('"We lost," Marsh said. "The plant closed."', "The plant closed."),
        ("Had Tom paid, Ann would have stayed.", "Tom paid."),
        ("The council sold the library to pay its debts.", "The council paid its debts."),
        ("Two of the 50 workers were injured.", "50 workers were injured."),
        ("At most 12 people died.", "More than 12 people died."),
        ("Greta ordered soup and Ivan a salad.", "Greta ordered a salad."),
        ("Anna drew a 🐕.", "Anna drew a 🐈."),
        ("It rains.", "!!!"),
    ],
)
def test_a_verdict_agrees_with_the_table(premise, claim, parse):
    assert entails(parse(premise), parse(claim)).verdict != "entailment"


@pytest.mark.parametrize(("link", "is_fact"), [("or", False), ("and", True)])
def test_alternative_adjectives_are_no_facts(link, is_fact, parse):
    assert (event(parse(f"The dog is sick {link} tired."), "sick").status == "asserted") == is_fact


@pytest.mark.parametrize(
    ("text", "word", "negated"),
    [
        ("They both joined calls for calm in the town.", "joined", False),
        ("Both of the team's cars finished after their rivals.", "finished", False),
        ("When they do, everything will change.", "change", False),
        ("The lower house also saw all 99 seats vacated.", "vacated", False),
        ("She would rather resign than apologise.", "resign", False),
        ("Nearly all the newly discovered planets are smaller than Neptune.", "smaller", False),
        ("She would rather not resign.", "resign", True),
        ("He stayed at home rather than come to London.", "come", True),
        ("Instead of paying the fine, he left.", "paying", True),
        ("Instead of paying the fine, he left.", "left", False),
        ("Rather than a bus, he took a train.", "took", False),
        ("He took a train instead of a bus.", "took", False),
        ("It shows where a shock starts rather than how much damage can occur.", "occur", False),
        ("They both never joined.", "joined", True),
        ("Tom did not eat or drink.", "drink", True),
        ("He almost never wins.", "wins", True),
        ("They nearly lost all their money.", "lost", True),
    ],
)
def test_a_word_for_all_negates_nothing(text, word, negated, parse):
    assert event(parse(text), word).negated is negated


def test_sbn_keeps_both_negations_of_every(shipped):
    drs = shipped("en-small", notation="sbn").parse("Every dog barks.")
    assert [item[0] for item in drs.clauses].count("NEGATION") == 2


def test_the_boxes_agree_with_the_table(shipped):
    def operators(text):
        drs = shipped("en-small").parse(text)
        links = [link for link in drs.graph.box_links if link.operator != "PRESUPPOSITION"]
        inner = {box for link in links for box in link.boxes}
        return [link.operator for link in sorted(links, key=lambda link: link.box in inner)]

    assert operators("The driver neither braked nor swerved.") == ["NEGATION"] * 2
    assert operators("The refinery might not reopen.") == ["POSSIBILITY", "NEGATION"]
    assert operators("The refinery cannot reopen.") == ["NEGATION", "POSSIBILITY"]
    assert operators("Had Tom paid, Ann would have stayed.") == ["CONDITION", "CONSEQUENCE"]
    assert operators("Exports fell, according to the office.") == ["ATTRIBUTION"]
    assert "NEGATION" not in operators("The virus not only damages the liver.")


# Each with what it implies of its complement when it is affirmed, and when it is negated.
SIGNATURES = [
    *((verb, "to sign the deal", True, False) for verb in ("manage", "bother", "happen")),
    *((verb, "to sign the deal", False, True) for verb in ("fail", "neglect")),
    *((verb, "to sign the deal", False, None) for verb in ("refuse", "decline", "pretend")),
    *((verb, "to sign the deal", None, None) for verb in ("want", "plan", "promise", "hope")),
    ("force", "Ann to sign the deal", True, None),
    ("prevent", "Ann from signing the deal", False, None),
    ("accuse", "Ann of signing the deal", None, None),
    *((verb, "that Ann signed the deal", True, True) for verb in ("realize", "regret")),
    *((verb, "that Ann signed the deal", True, None) for verb in ("prove", "confirm")),
    *((verb, "that Ann signed the deal", None, None) for verb in ("claim", "believe", "deny")),
]
SETTINGS = {
    "Tom did {}.": (True, False),
    "Tom did not {}.": (True, True),
    "Tom might {}.": (False, False),
    "Tom might not {}.": (False, True),
    "Did Tom {}?": (False, False),
    "If Tom did {}, Bo lost.": (False, False),
    "Bo said that Tom did {}.": (False, False),
    '"Tom did not {}," Bo said.': (False, True),
}


def test_no_signature_comes_out_as_its_opposite(parse):
    cases = random.Random(0).sample(list(product(SIGNATURES, SETTINGS)), 120)
    texts = [setting.format(f"{verb} {rest}") for (verb, rest, *_), setting in cases]
    for drs, ((*_, affirmed, negated), setting) in zip(parse(texts), cases, strict=True):
        is_actual, is_negated = SETTINGS[setting]
        implied = negated if is_negated else affirmed
        found = next(each for each in drs.events() if each.word.startswith("sign"))
        if found.status == "asserted":
            assert implied is True and (is_actual or affirmed is negated), drs.text
        elif found.status == "negated" and not found.source:
            assert implied is not True and is_actual, drs.text
