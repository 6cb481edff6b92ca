from maltu.bot.conversation import Conversation
from maltu.bot.messages import Incoming
from maltu.bot.pipeline import Pipeline
from maltu.settings import Settings


def test_a_short_message_in_a_burst_still_reaches_the_safety_rules():
    pipeline, conversation = Pipeline(Settings()), Conversation(consented=True)
    texts = ["너 사람이야?", "오늘 학교 끝나고 친구랑 떡볶이 먹으러 다녀왔어"]
    signs = pipeline.observe(Conversation(), Incoming(texts[0])).signs
    assert signs
    assert pipeline.observe(conversation, *map(Incoming, texts)).signs == list(signs)
