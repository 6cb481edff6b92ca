"""Puts a sentence that the user gives into another register."""

from maltu.bot.replies.cards import mentioned
from maltu.bot.replies.draft import Draft
from maltu.language.restyling import restyle


def reword(draft: Draft) -> bool:
    text, script = draft.observation.analysis.text, draft.script
    given = script.patterns.search("sentence to reword", text)
    if not (given or draft.frame.shows("restyle")):
        return False
    sentence = given["sentence"].strip() if given else ""
    levels = mentioned(script.cards["rewording"].lines("if"), text.replace(sentence, "", 1).lower())
    if not (sentence and levels):
        return draft.say("rewording", "unclear", again=True)
    if not draft.frame.is_harmless:
        return draft.say("rewording", "declined", again=True)
    reworded = restyle(sentence, levels[0].text)
    return draft.say("rewording", "same" if reworded == sentence else "say", again=True, x=reworded)
