"""What a shop needs of the plugin's defaults, inside a real application."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from telegram import (
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    InlineQueryResultArticle,
    InputTextMessageContent,
    ReplyKeyboardMarkup,
    Update,
)
from telegram.ext import ApplicationHandlerStop, MessageHandler, filters

from maltu import MaltuError, prompt_line
from maltu.bot.telegram.plugin import patience
from maltu.language.korean import morphemes
from maltu.models.relationship.evidence import GENDER
from tests.bot.telegram.processes import CLIENT, FRIEND, stored
from tests.bot.telegram.test_plugin import CASUAL, FORMAL, GROUP, hosting

__all__ = ["hosting"]

POLITE = "주문이 접수되었어요."


def questions(api, chat):
    return [message for message in api.sent[chat] if "reply_markup" in message]


def handle_with(host, callback, **options):
    host.app.remove_handler(host.app.handlers[0][0])
    host.app.add_handler(MessageHandler(options.pop("only", filters.ALL), callback, **options))


async def test_the_hosts_own_prose_changes_and_nothing_else(hosting):
    same = None
    cases = [
        ("casual", "배송 메모: 문 앞에 놔 주세요\n곧 출발합니다.", "배송 메모: 문 앞에 놔 주세요\n곧 출발할 거야."),
        ("casual", "<b>후기:</b> 저는 만족합니다.", same),
        ("casual", "문의 내용:\n제가 잘못 샀어요.\n\n접수되었습니다.", "문의 내용:\n제가 잘못 샀어요.\n\n접수되었어."),
        ("casual", "오류: 파일이 없습니다.", "오류: 파일이 없어."),
        ("casual", "탈퇴하시려면 제가 동의합니다 라고 입력하세요.", "탈퇴하려면 제가 동의합니다 라고 입력해."),
        ("casual", "<b>네, 살게요</b> 버튼을 누르세요.", "<b>네, 살게요</b> 버튼을 눌러."),
        ("casual", "골라 주세요.\n1. 네, 좋아요.\n2. 싫어요.", "골라 줘.\n1. 네, 좋아요.\n2. 싫어요."),
        ("casual", "1. 앱을 여세요.\n2. 코드를 입력하세요.", "1. 앱을 열어.\n2. 코드를 입력해."),
        ("casual", "다온 님이 입장했습니다.", "다온 님이 입장했어."),
        ("casual", "귀하의 주문을 취소하였습니다.", "네 주문을 취소했어."),
        ("casual", "점검하오니 기다려 주십시오. 알림 드립니다.", "점검하니 기다려 줘. 알려 줄게."),
        ("polite", "결제가 끝나면\n영수증을 보내 드려요.", same),
        ("polite", "지금 재생: 너를 사랑해", same),
        ("polite", "민준아, 고마워.", "민준 님, 고마워요."),
    ]
    async with hosting() as host:
        for register, text, expected in cases:
            await host.maltu.set_register(host.bot, 1, register)
            assert (await host.bot.send_message(1, text, parse_mode="HTML")).text == (expected or text)


async def test_a_streamed_sentence_changes_only_once_it_is_finished(api, hosting):
    whole = "확인했어. 내가 내일 보내 줄게."
    async with hosting() as host:
        await host.maltu.set_register(host.bot, 1, "polite")
        for end in range(7, len(whole) + 1):
            await host.bot.send_message_draft(1, 1, whole[:end])
            await host.bot.edit_message_text(whole[:end], 1, 5)
    shown = [message["text"] for message in api.sent[1]]
    assert shown[:-2:2] == shown[1:-2:2] == ["확인했어요." + whole[5:end] for end in range(7, len(whole))]
    assert shown[-1] == "확인했어요. 제가 내일 보내 줄게요."


async def test_a_customer_is_given_casual_speech_only_on_request(hosting):
    apology = "고객님, 불편을 드려 죄송합니다."
    async with hosting() as host:
        await host.say(1, *FRIEND)
        assert (await host.bot.send_message(1, apology)).text == apology
        await host.say(1, "/maltu relationship work")
        assert (await host.bot.send_message(1, FORMAL)).text == FORMAL
        await host.say(1, "/maltu register casual")
        assert (await host.bot.send_message(1, apology)).text.endswith("미안해.")


async def test_the_host_limits_the_registers(hosting):
    async with hosting(casual_on_request=True) as host:
        assert (await host.say(1, *FRIEND))["text"] == POLITE
        assert host.readings[-1].register == "polite"
        assert (await host.say(1, "말 편하게 해"))["text"] == CASUAL
    async with hosting(registers=["formal", "polite"]) as host:
        assert (await host.say(1, "말 편하게 해"))["text"] == POLITE
        with pytest.raises(MaltuError, match="does not speak casual"):
            await host.maltu.set_register(host.bot, 1, "casual")


async def test_a_chat_is_left_alone_and_no_profile_is_kept(api, hosting, tmp_path):
    async with hosting(leave_alone={1}, profile=False) as host:
        assert (await host.say(1, *FRIEND))["text"] == FORMAL
        assert (await host.say(2, *FRIEND * 3))["text"] == CASUAL
    assert (host.readings[0], stored(api, tmp_path, 1)) == (None, None)
    assert (host.readings[-1].profile.gender, host.readings[-1].profile.age) == (None, None)
    state = stored(api, tmp_path, 2).relationship
    assert not any(state.odds[GENDER.start :] + state.carried[GENDER.start :])


async def test_a_register_is_set_and_read_by_id(hosting):
    async with hosting(consent="ask") as host:
        assert await host.maltu.register(host.bot, 1) is None
        await host.maltu.set_register(host.bot, 1, "casual")
        assert await host.maltu.register(host.bot, 1) == "casual"
        assert (await host.bot.send_message(1, FORMAL)).text == CASUAL
        await host.maltu.set_register(host.bot, 1, None)
        assert (await host.bot.send_message(1, FORMAL)).text == FORMAL


async def test_business_and_guest_chats_have_records_of_their_own(api, hosting):
    async def business(text, connection):
        await host.feed(api.push(business_message=api.message(1, text, business_connection_id=connection)))
        return (await host.bot.send_message(1, FORMAL, business_connection_id=connection)).text

    async def guest(user, text):
        await host.feed(api.push(guest_message=api.message(user, text, guest_query_id=text)))
        await host.bot.answer_guest_query(text, InlineQueryResultArticle("1", "답", InputTextMessageContent(FORMAL)))
        return api.calls["answerGuestQuery"][-1]["result"]["input_message_content"]["message_text"]

    async with hosting() as host:
        await host.say(1, *FRIEND)
        assert [await business(CLIENT[0], "shop"), await guest(1, CLIENT[0])] == [FORMAL] * 2
        assert [await business(text, "pal") for text in FRIEND][-1] == CASUAL
        assert [await guest(2, text) for text in FRIEND][-1] == CASUAL
        assert (await host.bot.send_message(2, FORMAL)).text == FORMAL
        await host.say(1, "/maltu off")
        assert await business(FRIEND[0], "pal") == FORMAL


async def test_the_question_follows_the_welcome_in_the_users_language_and_loses_its_buttons(api, hosting):
    async with hosting(consent="ask", consent_text={"ko": "맞출까요?"}) as host:
        await host.say(1, "hello there, how are you")
        welcome, question = api.sent[1]
        await host.feed(api.press(question))
        assert (await host.say(2, "안녕하세요"))["text"] == "맞출까요?"
    assert (welcome["text"], question["text"][:7], api.sent[1][-1]["text"][:6]) == (FORMAL, "Shall I", "I will")
    assert ["reply_markup" in call for call in api.calls["editMessageReplyMarkup"]] == [False]


async def test_someone_stopped_or_ignored_by_the_host_is_not_asked(api, hosting):
    async def ban(update, _):
        await update.message.reply_text("차단되었습니다.")
        raise ApplicationHandlerStop

    async def welcome(update, _):
        await asyncio.sleep(0.05)
        await update.message.reply_text(FORMAL)

    async with hosting(consent="ask") as host:
        host.app.add_handler(MessageHandler(filters.User(1), ban), -1)
        handle_with(host, welcome, only=filters.User(3), block=False)
        with pytest.warns(UserWarning, match="won't be automatically awaited"):
            await asyncio.gather(*(host.feed(api.say(user, "안녕하세요")) for user in (1, 2, 3)))
        await api.until(lambda: questions(api, 3))
    assert [len(api.sent[user]) for user in (1, 2, 3)] == [1, 0, 2]
    assert api.sent[3][0]["text"] == FORMAL


@pytest.mark.parametrize("where", [1, GROUP])
async def test_off_holds_in_every_chat_and_for_readings_already_made(api, hosting, where):
    async with hosting() as host:
        await host.say(1, *FRIEND)
        earlier = Update.de_json(api.say(1, FRIEND[0]), host.bot)
        await host.app.process_update(earlier)
        assert host.maltu.reading(earlier)
        await host.say(where, "/maltu off", sender=1)
        assert host.maltu.reading(earlier) is None
        assert [(await host.say(chat, *FRIEND, sender=1))["text"] for chat in (1, GROUP, -200)] == [FORMAL] * 3
    assert host.readings[5:] == [None] * 12


async def test_labels_relayed_words_and_protected_parts_stay(api, hosting):
    async def relay(update, context):
        await context.bot.send_message(1, f"문의가 왔습니다. {update.message.text}")

    inline = InlineKeyboardMarkup([[InlineKeyboardButton("✅ 받을게요", callback_data="1")]])
    async with hosting() as host:
        await host.say(1, *FRIEND)
        await host.bot.send_message(1, "받을게요, 이걸 누르세요.", reply_markup=inline)
        await host.bot.send_message(1, FORMAL, reply_markup=ReplyKeyboardMarkup([["괜찮아요"]]))
        await host.bot.send_message(1, "괜찮아요, 이것도 있습니다.")
        with host.maltu.protect("A&S는 없습니다."):
            await host.bot.send_message(1, f"A&amp;S는 없습니다. {FORMAL}", parse_mode="HTML")
        handle_with(host, relay)
        await host.feed(api.say(2, "제가 어제 주문했어요."))
    assert [message["text"] for message in api.sent[1][4:]] == [
        "받을게요, 이걸 눌러.",
        CASUAL,
        "괜찮아요, 이것도 있어.",
        f"A&amp;S는 없습니다. {CASUAL}",
        "문의가 왔어. 제가 어제 주문했어요.",
    ]


async def test_the_original_of_a_quoted_message_comes_back(api, hosting):
    async with hosting() as host:
        prompt = (await host.say(1, *FRIEND))["as"]
        reply = Update.de_json(api.say(1, "응", reply_to_message=prompt), host.bot).message
        assert (reply.reply_to_message.text, host.maltu.original(reply.reply_to_message)) == (CASUAL, FORMAL)
        assert host.maltu.original(reply) == "응"


async def test_verbatim_does_not_reach_jobs(api, hosting):
    async def remind(context):
        await context.bot.send_message(1, FORMAL)

    async with hosting() as host:
        await host.say(1, *FRIEND)
        await host.app.job_queue.start()
        host.app.job_queue.run_once(remind, 0.1, job_kwargs={"misfire_grace_time": None})
        with host.maltu.verbatim():
            host.app.job_queue.run_once(remind, 3600)
            reminder = await api.next_sent(1)
        await host.app.job_queue.stop()
    assert reminder["text"] == CASUAL


async def test_a_locked_database_lets_updates_and_referrals_through(api, hosting, tmp_path, monkeypatch):
    async with hosting() as host:
        await host.say(1, *FRIEND)
        with closing(sqlite3.connect(tmp_path / "maltu.db")) as other, monkeypatch.context() as patch:
            patch.setattr(patience, "SECONDS", 0.2)
            other.execute("BEGIN IMMEDIATE")
            async with asyncio.timeout(20):  # SQLite itself would wait for 30 s
                await host.say(1, FRIEND[0], "죽고 싶어요")
        assert (host.readings[4:], "109" in api.sent[1][-2]["text"]) == ([None, None], True)
        async with asyncio.timeout(20):
            while (await host.say(1, FRIEND[0]))["text"] != CASUAL:  # noqa: ASYNC110
                await asyncio.sleep(0.05)


async def test_the_analyser_is_loaded_before_the_application_starts(hosting):
    loaded = []

    def configure(builder):
        loaded.append(morphemes.kiwi.cache_info().currsize)
        return builder

    morphemes.kiwi.cache_clear()
    async with hosting(configure):
        assert loaded == [1]


async def test_filters_and_the_prompt_line_follow_the_reading(api, hosting):
    async with hosting() as host:
        await host.say(1, *FRIEND)
        update = Update.de_json(api.say(1, "죽고 싶어"), host.bot)
        await host.app.process_update(update)
        of, reading = host.maltu.filters, host.maltu.reading(update)
        matching = of.relationship(reading.label), of.mood(reading.mood), of.concern(), of.concern("self_harm")
        assert all(each.check_update(update) for each in matching)
        assert not any(each.check_update(update) for each in (of.relationship("work"), of.concern("scam")))
        with pytest.raises(MaltuError, match="family, "):
            of.relationship("boss")
    assert all(words in prompt_line(reading) for words in ("반말", "self-harm"))
    assert "해요체" in prompt_line(None)


async def test_a_rich_message_is_restyled_with_its_formatting(api, hosting):
    def blocks(ending):
        text = ["주문이 ", {"type": "bold", "text": f"접수되었{ending}"}, ". ", {"type": "code", "text": "됩니다."}]
        link = {"type": "url", "text": f"여기 있{ending}", "url": "https://example.org"}
        folded = {"type": "details", "summary": FORMAL, "blocks": [{"type": "paragraph", "text": link}]}
        quoted = {"type": "blockquote", "blocks": [{"type": "paragraph", "text": FORMAL}]}
        return {"blocks": [{"type": "paragraph", "text": text}, {"type": "pre", "text": FORMAL}, folded, quoted]}

    async with hosting() as host:
        await host.say(1, *FRIEND)
        for rich in blocks("습니다"), {"html": f"<p>{FORMAL}</p>"}:
            await host.bot.do_api_request("sendRichMessage", {"chat_id": 1, "rich_message": rich})
    assert [message["rich_message"] for message in api.sent[1][-2:]] == [blocks("어"), {"html": f"<p>{CASUAL}</p>"}]
