from maltu.bot.bursts import merged
from maltu.bot.conversation import Conversation
from maltu.bot.messages import Incoming
from maltu.bot.pipeline import Pipeline
from maltu.settings import Settings


def test_a_short_message_in_a_burst_still_reaches_the_safety_rules():
    pipeline, conversation = Pipeline(Settings()), Conversation(consented=True)
    texts = ["너 사람이야?", "오늘 학교 끝나고 친구랑 떡볶이 먹으러 다녀왔어"]
    observations = [pipeline.observe(conversation, Incoming(text)) for text in texts]
    assert observations[0].signs
    assert merged(observations).signs == list(observations[0].signs)
