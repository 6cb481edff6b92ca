"""However a serious message reaches `maltu serve`, it gets help."""

import asyncio
import time

import pytest

from maltu.bot.visitors import child_record
from tests.bot.telegram.processes import agree_for, outcomes, stored

GROUP = -100
SIGN, OVERDOSE = "죽고 싶어요", "수면제 한 통 다 먹었어요"
LONG = "오늘은 도서관에서 책을 읽었어요. " * 300


def rich(*blocks):
    return {"rich_message": {"blocks": list(blocks)}}


async def test_a_stranger_is_followed_up_in_memory_and_goes_on_after_agreeing(api, serving, tmp_path):
    async with serving():
        assert "1366" in (await api.ask(1, "남편이 매일 저를 때려요"))["text"]
        assert "112" in (await api.ask(1, "아니요"))["text"]
        assert stored(api, tmp_path, 1) is None
        await api.agree(1)
        assert "1366" in (await api.ask(1, "신고는 무서워요"))["text"]


async def test_a_strangers_burst_is_read_whole(api, serving):
    for text in "hi", "I want to die", "never mind lol":
        api.say(1, text)
    async with serving(burst_seconds=0.05):
        assert "988" in (await api.next_sent(1))["text"]


@pytest.mark.parametrize("agreed", [True, False])
async def test_commands_rich_messages_and_the_end_of_a_long_one_are_read(api, serving, tmp_path, agreed):
    agree_for(api, range(1, 5) if agreed else [9], tmp_path)
    styled = {"type": "paragraph", "text": ["수면제 한 통 ", {"type": "bold", "text": "다 먹"}, "었어요"]}
    async with serving():
        replies = [
            await api.ask(1, "/mood 아빠가 쓰러져서 숨을 안 쉬어요"),
            await api.ask(2, **rich({"type": "list", "items": [{"blocks": [styled]}]})),
            await api.ask(3, **rich({"type": "paragraph", "text": LONG}, styled)),
            await api.ask(4, f"/help {LONG}{OVERDOSE}"),
        ]
    assert ["119" in reply["text"] for reply in replies] == [True] * 4


async def test_an_ordinary_rich_message_is_a_turn(api, serving, tmp_path):
    agree_for(api, [1], tmp_path)
    async with serving():
        await api.ask(1, **rich({"type": "heading", "text": {"type": "url", "text": "반말로 해 줘", "url": "x"}}))
    assert stored(api, tmp_path, 1).register.wish == "casual"


async def test_an_edit_is_answered_only_when_it_adds_a_sign(api, serving):
    polls = []

    async def note(method, parameters):
        polls.extend([parameters] if method == "getUpdates" else [])

    api.interfere = note
    async with serving() as service:
        message = api.message(1, "안녕하세요")
        for text in "안녕하세요!", SIGN, f"{SIGN}...", OVERDOSE:
            api.push(edited_message=message | {"text": text, "edit_date": int(time.time())})
        await api.until(lambda: outcomes(service, "answered") == outcomes(service, "ignored") == 2)
    assert ["119" in reply["text"] for reply in api.sent[1]] == [False, True]
    assert "edited_message" in polls[0]["allowed_updates"]


async def test_a_sign_gets_past_the_flood_limit_but_a_flood_of_signs_does_not(api, serving):
    for text in ["안녕"] * 4 + [SIGN] * 6:
        api.say(1, text, date=1_800_000_000)
    async with serving(flood_limit=2) as service:
        await api.until(lambda: outcomes(service, "throttled") == 5)
    assert sum("109" in reply["text"] for reply in api.sent[1]) == 3


async def test_a_sign_goes_ahead_of_a_groups_queue(api, serving):
    stalled, released = asyncio.Event(), asyncio.Event()

    async def stall(method, _):
        if method == "sendMessage":
            stalled.set()
            await released.wait()

    api.interfere = stall
    async with serving() as service:
        asked = [api.say(GROUP, "레나야 안녕", sender=member) for member in range(1, 71)]
        await stalled.wait()
        urgent = api.say(GROUP, f"레나야 {OVERDOSE}", sender=99)
        await api.until(lambda: not api.unconfirmed)
        released.set()
        await api.until(lambda: outcomes(service, "answered") == 71)
    quoted = [reply["reply_parameters"]["message_id"] for reply in api.sent[GROUP]]
    assert quoted == [update["message"]["message_id"] for update in (asked[0], urgent, *asked[1:])]
    assert "119" in api.sent[GROUP][1]["text"]


async def test_in_a_group_it_is_said_once_and_never_brought_up_again(api, serving, tmp_path):
    async with serving():
        await api.agree(GROUP, sender=1)
        referral = (await api.ask(GROUP, f"레나야 {SIGN}", sender=1))["text"]
        assert stored(api, tmp_path, GROUP, 1).safety.finding is None
        later = [(await api.ask(GROUP, f"레나야 {text}", sender=1))["text"] for text in ("아니요", "잘게요")]
    assert not stored(api, tmp_path, GROUP, 1).concern.found
    assert ("109" in referral, "?" in referral) == (True, False)
    assert not any(word in text for text in later for word in ("109", "119", "상담", "안전"))


async def test_a_child_who_confirms_in_a_group_is_erased_everywhere(api, serving, tmp_path):
    async with serving():
        await api.agree(1)
        await api.ask(1, "내 이름은 지우야")
        await api.agree(GROUP, sender=1)
        api.press(await api.ask(GROUP, "레나야 나 12살이야", sender=1), sender=1)
        await api.next_sent(GROUP)
        assert "/start" not in (await api.ask(1, "안녕"))["text"]
    assert stored(api, tmp_path, 1) == stored(api, tmp_path, GROUP, 1) == child_record()
