"""What users see of `maltu serve`."""

import asyncio
import json
import unicodedata

import pytest

from maltu.language.analysis import analyse
from maltu.language.speech_level import speech_level
from tests.bot.telegram.bot_api import file, user
from tests.bot.telegram.processes import CLIENT, FRIEND, agree_for, outcomes, stored

GROUP = -100


def counted(api, home, chat, member=None):
    return stored(api, home, chat, member).relationship.session.messages


async def test_each_user_is_answered_in_their_register_also_after_a_restart(api, serving):
    async with serving():
        for chat, script in (1, FRIEND), (2, CLIENT):
            await api.agree(chat)
            for text in script:
                await api.ask(chat, text)
    async with serving():
        to_friend, to_client = await api.ask(1, "고마워"), await api.ask(2, "감사합니다")
    assert speech_level(analyse(to_friend["text"])) == "casual"
    assert speech_level(analyse(to_client["text"])) in ("formal", "polite")
    assert not any("parse_mode" in call for call in api.calls["sendMessage"])
    assert {call.get("language_code") for call in api.calls["setMyCommands"]} == {None, "ko"}


async def test_nothing_is_kept_about_someone_who_has_not_agreed(api, serving, tmp_path):
    async with serving():
        assert (await api.ask(1, FRIEND[0]))["text"]
        api.press(await api.ask(1, "/start"), index=1)
        await api.next_sent(1)
    assert stored(api, tmp_path, 1) is None


async def test_export_sends_a_file_and_forget_erases(api, serving, tmp_path):
    async with serving():
        await api.agree(1)
        await api.ask(1, FRIEND[0])
        assert json.loads((await api.ask(1, "/export"))["document"])["record"]["consented"]
        api.press(await api.ask(1, "/forget"))
        api.say(1, "/help")
        await api.until(lambda: len(api.sent[1]) == 7)
    assert stored(api, tmp_path, 1) is None


async def test_a_burst_gets_one_reply_after_typing_and_every_message_counts(api, serving, tmp_path):
    agree_for(api, [1], tmp_path)
    async with serving(burst_seconds=0.5):
        api.say(1, "나 오늘")
        await api.until(lambda: api.calls["sendChatAction"])
        api.say(1, "시험")
        await api.ask(1, "망했어")
    assert (len(api.sent[1]), counted(api, tmp_path, 1)) == (1, 3)


@pytest.mark.parametrize("burst", [("죽고 싶어", "아 몰라 그냥 밥이나 먹으러 가야겠다"), ("나 그냥", "죽고", "싶어")])
async def test_a_crisis_anywhere_in_a_burst_is_answered(api, serving, tmp_path, burst):
    agree_for(api, [1], tmp_path)
    for text in burst:
        api.say(1, text)
    async with serving(burst_seconds=0.05):
        assert "109" in (await api.next_sent(1))["text"]


async def test_every_kind_of_message_gets_an_answer(api, serving, tmp_path):
    agree_for(api, [1], tmp_path)
    texts = ["😀", unicodedata.normalize("NFD", "안녕하세요"), "مرحبا", "가나다 " * 1024, "반쪽 \ud83d", "/", "<b>*_"]
    sticker = file(emoji="😢", type="regular", is_animated=False, is_video=False)
    media = [{"sticker": sticker}, {"photo": [file()], "caption": "점심"}, {"voice": file(duration=1)}]
    async with serving() as service:
        for fields in [*({"text": text} for text in texts), *media]:
            await api.ask(1, **fields)
    assert outcomes(service, "answered") == len(texts) + len(media)


async def test_edits_bots_and_malformed_updates_are_no_turns(api, serving, tmp_path):
    agree_for(api, [1], tmp_path)
    api.push(edited_message=api.message(1, "고친 말"))
    api.say(1, "안녕", **{"from": user(9) | {"is_bot": True}})
    api.say(1, pinned_message={})
    api.push(message={"text": "no chat"})
    api.push(message=api.message(1, "안녕", date=10**18))
    api.push(something_new={})
    api.say(1, sticker={"emoji": "😢"})
    async with serving():
        await api.ask(1, "안녕")
    assert (len(api.sent[1]), counted(api, tmp_path, 1)) == (1, 1)


async def test_forwarded_words_are_not_the_users(api, serving, tmp_path):
    agree_for(api, [1], tmp_path)
    async with serving():
        await api.ask(
            1, "우리 말 놓자 반말로 해", forward_origin={"type": "hidden_user", "date": 1, "sender_user_name": "하루"}
        )
    assert stored(api, tmp_path, 1).register.wish is None


async def test_in_a_group_only_what_is_addressed_is_answered_in_its_topic(api, serving):
    own = api.message(GROUP, "안녕하세요") | {"from": api.me}
    async with serving():
        for text in "점심 뭐 먹지", "/start@other_bot", "/weather", "@lenna_test_bot2 안녕", "레나는 뭐래?":
            api.say(GROUP, text, sender=1)
        addressed = [
            api.say(GROUP, "@Lenna_test_bot 안녕", sender=1, is_topic_message=True, message_thread_id=7),
            api.say(GROUP, "레나야 안녕", sender=1, message_thread_id=8),
            api.say(GROUP, "안녕", sender=1, reply_to_message=own),
            api.say(GROUP, "/help@lenna_test_bot", sender=1),
        ]
        await api.until(lambda: len(api.sent[GROUP]) >= 4)
    quoted = [reply["reply_parameters"]["message_id"] for reply in api.sent[GROUP]]
    assert quoted == [update["message"]["message_id"] for update in addressed]
    assert [reply.get("message_thread_id") for reply in api.sent[GROUP]] == [7, None, None, None]


async def test_members_have_their_own_state_and_nobody_agrees_for_another(api, serving, tmp_path):
    async with serving():
        await api.agree(1)
        await api.ask(1, "/register casual")
        api.press(await api.ask(GROUP, "/start", sender=2), sender=3)
        await api.agree(GROUP, sender=1)
        await api.until(lambda: any("text" in call for call in api.calls["answerCallbackQuery"]))
    assert stored(api, tmp_path, GROUP, 1).register.wish is None
    assert (stored(api, tmp_path, GROUP, 2), stored(api, tmp_path, GROUP, 3)) == (None, None)


async def test_declining_in_a_group_spares_the_private_chat_and_forgetting_there_covers_both(api, serving, tmp_path):
    async with serving():
        await api.agree(1)
        await api.ask(GROUP, "/consent@lenna_test_bot no", sender=1)
        assert stored(api, tmp_path, 1).consented
        await api.agree(GROUP, sender=1)
        await api.ask(1, "/forget yes")
    assert (stored(api, tmp_path, 1), stored(api, tmp_path, GROUP, 1)) == (None, None)


async def test_a_members_reading_goes_to_their_private_chat(api, serving):
    async with serving():
        await api.agree(GROUP, sender=1)
        in_group = await api.ask(GROUP, "/export", sender=1)
    assert in_group["method"] == "sendMessage"
    assert [reply["method"] for reply in api.sent[1]] == ["sendDocument"]


async def test_only_the_allow_list_is_served(api, serving):
    async with serving(allowed=f"1, {GROUP}"):
        api.say(2, "/start")
        await api.ask(1, "/start")
        await api.ask(GROUP, "/start", sender=2)
    assert not api.sent[2]


async def test_a_flood_is_cut_off_with_one_notice_but_a_backlog_is_not(api, serving, tmp_path):
    agree_for(api, [1, 2], tmp_path)
    for number in range(12):
        api.say(1, "안녕", date=1_800_000_000)
        api.say(2, "안녕", date=1_800_000_000 + 20 * number)
    async with serving(flood_limit=5) as service:
        await api.until(lambda: outcomes(service, "throttled") == 7)
    assert (len(api.sent[1]), counted(api, tmp_path, 1)) == (6, 5)
    assert "너무 빨리" in api.sent[1][-1]["text"]
    assert len(api.sent[2]) == 12


async def test_a_press_in_an_old_backlog_does_not_throttle_what_follows(api, serving):
    async with serving():
        await api.agree(1)
    api.press(api.sent[1][0])
    api.say(1, "안녕", date=1_700_000_000)
    async with serving() as service:
        await api.until(lambda: len(api.sent[1]) == 4)
    assert outcomes(service, "answered") == 2


async def test_a_stalled_chat_delays_no_other_and_keeps_its_order(api, serving):
    stalled, released = asyncio.Event(), asyncio.Event()

    async def stall(method, parameters):
        if parameters.get("chat_id") == 1:
            stalled.set()
            await released.wait()

    api.interfere = stall
    async with serving(always_quote=True):
        asked = [api.say(1, text)["message"]["message_id"] for text in FRIEND]
        await stalled.wait()
        await api.ask(2, "안녕하세요")
        assert not api.sent[1]
        released.set()
    assert [reply["reply_parameters"]["message_id"] for reply in api.sent[1]] == asked
