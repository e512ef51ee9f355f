"""Phrases that steer a conversation and state nothing."""

import re

from doxa.language.extractor.words import Words, lowered

_ADVERBS = r"(?:(?:just|also|really|actually|recently|finally|already|so|very|super) )*"
_INTERJECTIONS = (
    r"by the way|btw|fyi|oh|ah|um+|hm+|wow|yay|ugh|oops|ha(?:ha)+|lol|omg|hey|hi|hello|yes|yeah|yep|yup|okay"
    r"|ok|anyways?|also|plus|and|but|so(?! far)|actually|honestly|basically|personally|luckily|sadly"
    r"|thankfully|unfortunately|fortunately|however|besides|please|tbh|in fact|of course|guess what"
    r"|to be (?:honest|fair|clear)|for (?:context|reference|the record|what it is worth)"
    r"|(?:just )?so you know|as you (?:may |might )?(?:know|remember|recall)|believe it or not"
    r"|(?:as|like) i (?:have )?(?:said|mentioned|told you)(?: before| earlier)?|speaking of which"
    r"|for (?:example|instance)|long story short"
    r"|on (?:a|another) (?:\w+ )?note|before i forget|(?:it )?turns out(?: that)?"
    r"|(?:the )?(?:good news|bad news|thing|truth) is(?: that)?|[,:;.!—–-]+"
)
# These are fillers only before a pause or a fresh start.
_PAUSES = (
    r"well|no|nope|nah|sure|right|thanks|sorry|look|wait|you know|i mean|i lied|update|correction|note"
    r"|(?:good|big|bad|great) news"
)
# These vouch for the clause that follows.
_FRAMES = (
    rf"(?:i (?:have )?{_ADVERBS})?(?:(?:wanted|want|forgot|should|must|am {_ADVERBS}\w+(?= to))? ?(?:to )?"
    r"(?:mention|admit|report|announce|let you know)|(?<=\w )(?:wanted|have|must|am \w+) (?:to )?"
    r"(?:say|add|share|tell you)|realized|realised|noticed|found out|remembered|mentioned|remember|note)"
    rf"|i (?:have )?{_ADVERBS}(?:found|find|discovered|learned|learnt|know)(?= that )"
    r"|(?:do you )?remember(?: when| how)?|did i (?:mention|tell you)|(?:keep|bear) in mind|do not forget"
    rf"|i am {_ADVERBS}(?:glad|happy|proud|thrilled|excited|relieved)"
)
_CATCHING_UP = r"since we (?:last )?(?:talked|spoke|chatted)(?: last)?|since our last (?:chat|talk)"
_OPENING = re.compile(
    rf"(?:{_INTERJECTIONS}|{_CATCHING_UP}|(?:{_PAUSES})(?= (?:[,:-]|i|my|we|our) )"
    rf"|(?:{_FRAMES})(?: that(?! is | was )|(?= (?:[,:]|i|my|we|our) ))) "
)
_CLOSING = re.compile(
    r"(?<![^ ])(?:by the way|btw|fyi|lol|ha(?:ha)+|tbh|though|as well|you know|to be honest|anyway|for sure"
    r"|if (?:that|it) (?:helps|matters|makes sense)|, (?:too|actually|honestly|right|thanks|please|really)"
    rf"|{_CATCHING_UP}|unfortunately|[,:;.!?—–-]+) $"
)


def opening(words: Words, start: int = 0) -> int:
    """Where the fillers end that begin at `start`."""
    while found := _OPENING.match(lowered(words[start : start + 10])):
        start += found[0].count(" ")
    return start


def trimmed(words: Words) -> Words:
    words = words[opening(words) :]
    while found := _CLOSING.search(lowered(words[-5:])):
        words = words[: -found[0].count(" ")]
    return words
