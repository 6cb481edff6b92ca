import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from telegram import Bot

from maltu.bot.messages import Attachment, Button, Reply
from maltu.bot.telegram.arrivals import Arrival
from maltu.bot.telegram.calls import calls_for, split_text, utf16_length
from maltu.bot.telegram.service.pacing import Pace


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["가", "😀", " ", "\n", "말. "]), st.integers(1, 3000)), max_size=6))
def test_split_parts_fit_and_lose_only_space(runs):
    text = "".join(piece * times for piece, times in runs)
    parts = list(split_text(text))
    assert all(0 < utf16_length(part) <= 4096 for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_a_long_reply_is_cut_at_a_sentence_with_the_quote_first_and_the_buttons_last():
    reply = Reply("오늘도 고생 많았어요. " * 400, (Button("네", "/consent yes"),), Attachment("photo", "a.png", b"x"))
    calls = calls_for(Bot("1:a"), reply, Arrival("message", -5, 1, 0, message_id=3), quote=True)
    assert [
        (call.func.__name__, "reply_parameters" in call.keywords, "reply_markup" in call.keywords) for call in calls
    ] == [
        ("send_message", True, False),
        ("send_message", False, False),
        ("send_photo", False, True),
    ]
    assert calls[0].keywords["text"].endswith("많았어요.")


def test_a_pace_allows_its_burst_and_then_its_rate():
    pace = Pace(rate=1, burst=3)
    assert [pace.book(1, now=100) for _ in range(5)] == pytest.approx([0, 0, 0, 1, 2])
    assert (pace.allows(1, now=100), pace.allows(2, now=100), pace.allows(1, now=103)) == (False, True, True)


def test_what_is_kept_in_memory_does_not_grow_with_users():
    pace = Pace(rate=1)
    for user in range(100_000):
        pace.book(user, now=user / 30)
    assert len(pace._whole_at) <= 1025


async def test_the_service_keeps_to_the_rates_per_chat_and_overall(api, serving):
    for chat in [*range(2, 32), *[1] * 5]:
        api.say(chat, "안녕")
    async with serving(send_rate=30):
        await api.until(lambda: len(api.sent[1]) == 5)
    times = sorted(reply["at"] for replies in api.sent.values() for reply in replies)
    assert times[-1] - times[0] >= 1
    assert api.sent[1][-1]["at"] - api.sent[1][0]["at"] >= 1.5
