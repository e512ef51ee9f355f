"""Phrases that steer a conversation and state nothing."""

import re

from doxa.language.extractor.words import Words, lowered

_ADVERBS = r"(?:(?:just|also|really|actually|recently|finally|already|so|very|super) )*"
_OPENING = re.compile(
    rf"""(?:
      (?:by\ the\ way|btw|fyi|oh|ah|um+|hm+|wow|yay|ugh|oops|ha(?:ha)+|lol|omg|hey|hi|hello|yes|yeah|yep|yup
        |okay|ok|anyways?|also|plus|and|but|so(?!\ far)|actually|honestly|basically|personally|luckily|sadly
        |thankfully|unfortunately|fortunately|however|besides|please|tbh|in\ fact|of\ course|guess\ what
        |to\ be\ (?:honest|fair|clear)|for\ (?:context|reference|the\ record|what\ it\ is\ worth)
        |(?:just\ )?so\ you\ know|as\ you\ (?:may\ |might\ )?(?:know|remember|recall)|believe\ it\ or\ not
        |(?:as|like)\ i\ (?:have\ )?(?:said|mentioned|told\ you)(?:\ (?:before|earlier))?
        |on\ (?:a|another)\ (?:\w+\ )?note|before\ i\ forget|(?:it\ )?turns\ out(?:\ that)?
        |(?:the\ )?(?:good\ news|bad\ news|thing|truth)\ is(?:\ that)?)
    | (?:well|no|nope|nah|sure|right|thanks|sorry|look|wait|you\ know|i\ mean|update|correction|note
        |(?:good|big|bad|great)\ news)(?=\ (?:[,:]|-\ |i\ |my\ |we\ |our\ ))
    | (?:(?:i\ {_ADVERBS.replace(" ", "[ ]")})?(?:
          (?:wanted|want|forgot|have|should|must|am\ {_ADVERBS.replace(" ", "[ ]")}\w+(?=\ to))\ (?:to\ )?
            (?:say|mention|add|admit|share|report|announce|tell\ you|let\ you\ know)
        | (?:have\ )?(?:realized|realised|noticed|found\ out|remembered|mentioned)|remember|note)
        |did\ i\ (?:mention|tell\ you)|(?:keep|bear)\ in\ mind|do\ not\ forget
        |i\ am\ {_ADVERBS.replace(" ", "[ ]")}(?:glad|happy|proud|thrilled|excited|relieved))
      (?:\ that(?!\ (?:is|was)\ )|(?=\ (?:[,:]|i|my|we|our)\ ))
    | [,:;.!-]+|[—–]
    )[ ]""",
    re.VERBOSE,
)
_CLOSING = re.compile(
    r"(?<![^ ])(?:by the way|btw|fyi|lol|ha(?:ha)+|tbh|though|as well|you know|to be honest|anyway|for sure"
    r"|if (?:that|it) (?:helps|matters|makes sense)|, (?:too|actually|honestly|right|thanks|please|really)"
    r"|unfortunately|[,:;.!?—–-]+) $"
)


def opening(words: Words, start: int = 0) -> int:
    """Where the fillers end that begin at `start`."""
    while found := _OPENING.match(lowered(words[start : start + 10])):
        start += found[0].count(" ")
    return start


def trimmed(words: Words) -> Words:
    words = words[opening(words) :]
    while found := _CLOSING.search(lowered(words[-4:])):
        words = words[: -found[0].count(" ")]
    return words
