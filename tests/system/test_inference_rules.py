"""Each rule of `entails` on a pair that it decides, and on a like one that it must leave open."""

import pytest

from fairseq_drs import entails

VERDICTS = {" > ": "entailment", " # ": "contradiction", " ? ": "unknown"}
RULES = """\
voice
Ann sold the car. > The car was sold by Ann.
Ann saw Tom. ? Ann was seen by Tom.

preposition
Ann voted for the new bill. > Ann voted for a bill.
Ann voted for it. ? Ann voted against it.

unnamed doer
A man was shot. > Someone shot a man.
The house was destroyed. ? Someone destroyed the house.

tense
Tom did not run. # Tom ran.
Tom did not run. ? Tom is running.

progressive
Tom built a house. > Tom was building a house.
Tom was building a house. ? Tom built a house.

identity
Tom is a poodle. Tom barks. > A dog barks.
Tom was a student. Tom sings. ? A student sings.

there is
There is a dog in the park. > A dog is in the park.
There was a dog in the park. ? A dog is in the park.

located
The museum in Paris closed. > The museum is located in Paris.
The museum near Paris closed. ? The museum is located in Paris.

collection
A group of men is singing. > Men are singing.
A friend of the men is singing. ? Men are singing.

and
Tom and Mary sang. > Mary sang.
Tom and Mary met. ? Tom met.

one thing
Tom and Mary are teachers. > Tom and Mary are people.
Romeo and Juliet is a play. ? Romeo is a play.

one amount
Tom ran for three hours. > Tom ran for 180 minutes.
Tom won in 3 hours and 18 minutes. ? Tom won in 3 hours.

number
The fire killed 12 people. > The fire killed at least 8 people.
The fire killed 12 people. ? The fire killed at least 15 people.

unit
Tom walked 2 kilometers. > Tom walked 2000 meters.
Tom walked 2 kilometers. ? Tom walked 2 miles.

year
The war ended in 1945. > The war ended before 1950.
The war ended in 1945. ? The war ended before 1940.

part of a year
Tom sold the car in early 2005. > Tom sold the car in 2005.
Tom sold the car in 2005. ? Tom sold the car in early 2005.

comparison
Tom is taller than Ann. > Ann is shorter than Tom.
Tom is taller than Ann. ? Tom is tall.

before
Tom left after Ann arrived. > Ann arrived.
Tom died before he finished the book. ? Tom finished the book.

clauses with or
Tom sang or danced. Tom did not sing. > Tom danced.
Tom sang or danced. ? Tom danced.

negated or
Tom did not eat or drink. > Tom did not drink.
Tom did not eat and drink. ? Tom did not drink.

phrases with or
Ann bought a red or blue car. > Ann bought a car.
Ann bought a car or a boat. ? Ann bought a car.

renaming or
A lift or elevator is a loud machine. > A lift or elevator is a machine.
The turbofan is an engine. ? The turbofan or fanjet is an engine.

shared object
Tom bought or rented a poodle. Ann wept. > Ann wept.
He directed a play. ? He directed or acted in all the films.

factive
Ann does not know that Tom left. > Tom left.
Ann does not think that Tom left. ? Tom left.

known to all
Everyone knows that Tom left. > Tom left.
Everyone thinks that Tom left. ? Tom left.

implicative
Tom failed to win. # Tom won.
Tom tried to win. ? Tom won.

its time
In 1990, Tom managed to escape. > Tom escaped in 1990.
In 1990, Tom decided to escape. ? Tom escaped in 1990.

excluded
The scan ruled out a fracture. # There is a fracture.
The doctor looked for a fracture. ? There is a fracture.

withholding
Tom is a famous actor. > Tom is an actor.
Tom is a former actor. ? Tom is an actor.

relative
Jumbo is a hungry elephant. > Jumbo is a hungry animal.
Jumbo is a small elephant. ? Jumbo is a small animal.

rank
Ann is the first woman on Mars. > Ann is a woman.
Ann is the tallest girl. ? Ann is the tallest child.

hypernym
A poodle barked. > A dog barked.
A dog barked. ? A poodle barked.

antonym
The door is open. # The door is closed.
The door was open. ? The door was closed.

opposite verb
Profits rose in May. # Profits fell in May.
Profits rose. ? Profits fell.

noun of a verb
Tom left after the sale of the house. > The house was sold.
Tom opposed the sale of the house. ? The house was sold.

maker
Tom founded Acme. > Tom is the founder of Acme.
Tom owned a boat. ? Tom is the owner of a boat.

doer
Tom owns a boat. > Tom is the owner of a boat.
Tom is the driver of a bus. ? Tom drove a bus.

title
President Obama spoke. > A president spoke.
Obama spoke. ? President Obama spoke.

short name
Barack Obama sang. > Obama sang.
Tom visited New York. ? Tom visited York.

definite
A tall man is singing. # The man is not singing.
A man is singing. ? A man is not singing.

owner
Mary's car is red. > Mary has a car.
A picture of Mary fell. ? Mary has a picture.

same words
Police said the mayor gave up. Tom wept. > Police said the mayor gave up.
A friend of the mayor gave up. ? The mayor gave up."""
CASES = {name: pairs for name, *pairs in map(str.splitlines, RULES.split("\n\n"))}


@pytest.mark.parametrize("rule", CASES)
def test_a_rule_fires_only_where_it_holds(rule, shipped):
    for pair in CASES[rule]:
        (sign,) = (each for each in VERDICTS if each in pair)
        parses = shipped("en-small").parse(pair.split(sign))
        assert entails(*parses, timeout=60).verdict == VERDICTS[sign], pair
