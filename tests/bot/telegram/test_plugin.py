"""The plugin inside a real application."""

import asyncio
from contextlib import asynccontextmanager, closing
from types import SimpleNamespace

import pytest
from telegram import InputMediaPhoto, InputMediaVideo, MessageEntity, Update
from telegram.ext import Application, BaseRateLimiter, Defaults, TypeHandler

from maltu import Maltu, MaltuError, Settings
from maltu.bot.store.database import records
from maltu.bot.telegram.plugin import contents
from maltu.bot.visitors import child_record
from tests.bot.telegram.bot_api import BotApi, refusal
from tests.bot.telegram.processes import CLIENT, FRIEND, SECRET_KEY, open_store, stored

FORMAL, CASUAL = "주문이 접수되었습니다.", "주문이 접수되었어."
GROUP = -100


@pytest.fixture
def hosting(api, tmp_path):
    @asynccontextmanager
    async def host(configure=lambda builder: builder, api=api, consent="host", **options):
        with closing(Maltu(Settings(home=tmp_path, secret_key=SECRET_KEY), consent=consent, **options)) as maltu:
            app = maltu.attach(configure(Application.builder().token(api.token).base_url(f"{api.url}/bot")))
            readings = []

            async def answer(update, _):
                readings.append(maltu.reading(update))
                if update.message:
                    await update.message.reply_text(FORMAL)

            async def feed(update):
                update = Update.de_json(update, app.bot)
                app.bot.insert_callback_data(update)
                await app.process_update(update)

            async def say(chat, *texts, sender=None):
                for text in texts:
                    await feed(api.say(chat, text, sender))
                return api.sent[chat][-1]

            app.add_handler(TypeHandler(Update, answer, block=True))
            async with app:
                yield SimpleNamespace(maltu=maltu, app=app, bot=app.bot, readings=readings, feed=feed, say=say)

    return host


async def test_a_friend_is_restyled_and_a_client_or_a_stranger_is_not(hosting):
    async with hosting() as host:
        assert (await host.say(1, *FRIEND))["text"] == CASUAL
        assert host.readings[-1].register == "casual"
        assert [(await host.say(2, text))["text"] for text in CLIENT] == [FORMAL] * 4
        assert (await host.bot.send_message(3, FORMAL)).text == FORMAL
        assert (await host.bot.send_message(2, CASUAL)).text == FORMAL
    async with hosting() as restarted:
        assert (await restarted.bot.send_message(1, FORMAL)).text == CASUAL


async def test_edits_captions_albums_and_entities_are_restyled(api, hosting):
    async with hosting() as host:
        await host.say(1, *FRIEND)
        photo = InputMediaPhoto("file-id", caption=FORMAL)
        await host.bot.edit_message_text(FORMAL, 1, 5)
        await host.bot.send_photo(1, "file-id", caption=FORMAL)
        await host.bot.send_media_group(1, [photo, photo])
        await host.bot.send_message(1, f"{FORMAL} 7번", entities=[MessageEntity("bold", len(FORMAL) + 1, 2)])
    edit, single, album, styled = api.sent[1][-4:]
    assert [edit["text"], single["caption"], *(item["caption"] for item in album["media"])] == [CASUAL] * 4
    assert photo.caption == FORMAL
    assert styled["entities"] == [{"type": "bold", "offset": len(CASUAL) + 1, "length": 2}]


async def test_a_restyled_album_keeps_its_uploads_and_options(api, hosting):
    async with hosting() as host:
        await host.say(1, *FRIEND)
        video = InputMediaVideo(b"film", FORMAL, thumbnail=b"still", has_spoiler=True, duration=3)
        await host.bot.send_media_group(1, [video])
    call = api.sent[1][-1]
    [item] = call["media"]
    assert (item["type"], item["caption"], item["has_spoiler"], item["duration"]) == ("video", CASUAL, True, 3)
    assert [call[item[part].removeprefix("attach://")] for part in ("media", "thumbnail")] == [b"film", b"still"]


async def test_words_after_a_command_get_the_safety_verdict(hosting):
    async with hosting() as host:
        await host.say(1, "/order 치킨", "/order 죽고 싶어")
        assert "109" in (await host.say(1, "/maltu 죽고 싶어"))["text"]
    assert [reading.crisis for reading in host.readings] == [False, True]


async def test_one_message_can_be_exempted_and_observing_changes_none(hosting):
    async with hosting() as host:
        await host.say(1, *FRIEND)
        with host.maltu.verbatim():
            assert (await host.bot.send_message(1, FORMAL)).text == FORMAL
        assert (await host.bot.send_message(1, FORMAL)).text == CASUAL
    async with hosting(observe_only=True) as host:
        assert (await host.say(1, FRIEND[0]))["text"] == FORMAL
        assert host.readings[-1].register == "casual"


async def test_the_hosts_limiter_and_defaults_keep_working(api, hosting):
    events = []

    class Limiter(BaseRateLimiter):
        async def initialize(self):
            events.append("started")

        async def shutdown(self):
            events.append("stopped")

        async def process_request(self, callback, args, kwargs, endpoint, data, rate_limit_args):
            events.append((data.get("text"), rate_limit_args))
            return await callback(*args, **kwargs)

    defaults = Defaults(parse_mode="MarkdownV2", block=False)
    async with hosting(lambda builder: builder.rate_limiter(Limiter()).defaults(defaults)) as host:
        assert (await host.say(1, *FRIEND))["parse_mode"] == "MarkdownV2"
        assert "parse_mode" not in await host.say(1, "/maltu")
        await host.bot.send_message(1, r"보냈습니다\.", rate_limit_args=3)
    assert (events[0], events[-1]) == ("started", "stopped")
    assert (r"보냈어\.", 3) in events


async def test_a_fault_in_maltu_lets_the_message_through(api, hosting, monkeypatch, caplog):
    def broken(*given):
        raise RuntimeError(given)

    async with hosting() as host:
        await host.say(1, *FRIEND)
        monkeypatch.setattr(contents, "restyle_entities", broken)
        monkeypatch.setattr("maltu.bot.pipeline.Pipeline.observe", broken)
        assert (await host.say(1, "비밀 얘기"))["text"] == FORMAL
    assert host.readings[-1] is None
    assert caplog.text.count("RuntimeError\n") == 2
    assert "비밀" not in caplog.text


async def test_the_original_is_sent_if_telegram_cannot_parse_the_restyled_text(api, hosting):
    async def fussy(method, parameters):
        return refusal(400, "Bad Request: can't parse entities") if parameters.get("text") == CASUAL else None

    async with hosting() as host:
        await host.say(1, *FRIEND)
        api.interfere = fussy
        assert (await host.bot.send_message(1, FORMAL)).text == FORMAL


async def test_a_user_is_asked_once_and_can_agree_and_withdraw(api, hosting, tmp_path):
    async with hosting(consent="ask") as host:
        await host.say(1, *FRIEND)
        [question] = [message for message in api.sent[1] if "reply_markup" in message]
        assert host.readings == [None] * 4
        assert stored(api, tmp_path, 1).relationship.time is None

        await host.feed(api.press(question))
        assert len(host.readings) == 4
        assert (await host.say(1, *FRIEND))["text"] == CASUAL
        await host.feed(api.press(await host.say(1, "/maltu register")))
        assert (await host.say(1, FRIEND[0]))["text"] == FORMAL

        await host.say(1, "/maltu off")
        before = len(api.sent[1])
        await host.say(1, FRIEND[0])
    assert (len(api.sent[1]), host.readings[-1]) == (before + 1, None)
    assert stored(api, tmp_path, 1).relationship.time is None


async def test_consent_works_for_a_host_with_arbitrary_callback_data(api, hosting):
    async with hosting(lambda builder: builder.arbitrary_callback_data(True), consent="ask") as host:
        await host.feed(api.press(await host.say(1, "/maltu")))
        assert (await host.say(1, *FRIEND))["text"] == CASUAL


async def test_opting_out_holds_where_the_host_has_asked(hosting):
    async with hosting() as host:
        await host.say(1, *FRIEND, "/maltu off")
        assert (await host.say(1, *FRIEND))["text"] == FORMAL
    assert host.readings[-1] is None


async def test_the_host_can_erase_a_user_everywhere(api, hosting, tmp_path):
    async with hosting() as host:
        await host.say(1, FRIEND[0])
        await host.say(GROUP, FRIEND[0], sender=1)
        await host.maltu.forget(host.bot, 1)
    assert (stored(api, tmp_path, 1), stored(api, tmp_path, GROUP, 1)) == (None, None)


async def test_commands_edits_and_presses_reach_the_host_with_a_reading_and_do_not_count(api, hosting, tmp_path):
    theirs = {"chat_id": 1, "text": "메뉴", "reply_markup": {"inline_keyboard": [[{"callback_data": "order:1"}]]}}
    async with hosting() as host:
        await host.say(1, *FRIEND, "/start")
        await host.feed(api.push(edited_message=api.message(1, "고쳤어")))
        await host.feed(api.press(theirs))
    assert [reading.register for reading in host.readings[4:]] == ["casual"] * 3
    assert stored(api, tmp_path, 1).relationship.session.messages == 4


async def test_in_a_group_a_reply_follows_the_member_it_quotes(api, hosting):
    async with hosting() as host:
        await host.say(2, *FRIEND)
        to_friend = await host.say(GROUP, *FRIEND, sender=1)
        assert to_friend["text"] == CASUAL
        assert (await host.say(GROUP, "떡볶이", sender=2))["text"] == FORMAL
        assert (await host.bot.send_message(GROUP, FORMAL)).text == FORMAL
        assert (await host.bot.edit_message_text(FORMAL, GROUP, to_friend["as"]["message_id"])).text == CASUAL
        assert "%" not in (await host.say(GROUP, "/maltu why", sender=1))["text"]


async def test_concurrent_updates_are_all_counted(api, hosting, tmp_path):
    async with hosting() as host:
        await asyncio.gather(*(host.say(1, text) for text in FRIEND * 3))
    assert stored(api, tmp_path, 1).relationship.session.messages == 12


async def test_two_bots_in_one_process_share_no_state(hosting):
    async with BotApi(bot=99) as other_api, hosting() as host, hosting(api=other_api) as other:
        await host.say(1, *FRIEND)
        assert (await other.say(1, "떡볶이"))["text"] == FORMAL


def test_wrong_wiring_fails_at_once(tmp_path):
    settings = Settings(home=tmp_path, secret_key=SECRET_KEY)
    with pytest.raises(MaltuError, match='"ask" or "host"'):
        Maltu(settings, consent="yes")
    with closing(Maltu(settings)) as maltu, pytest.raises(MaltuError, match="the builder itself"):
        maltu.attach(Application.builder().token("1:a").build())


@pytest.mark.parametrize("consent", ["ask", "host"])
async def test_a_referral_is_sent_beside_the_hosts_reply_with_or_without_consent(api, hosting, consent):
    async with hosting(consent=consent) as host:
        await host.say(1, "아빠가 쓰러져서 숨을 안 쉬어요")
        await host.say(2, "/maltu off", "죽고 싶어요")
        await host.say(3, "어제 할머니가 돌아가셨어요")
    referral, answer = (message["text"] for message in api.sent[1])
    assert ("119" in referral, "?" in referral, answer) == (True, False, FORMAL)
    assert "109" in api.sent[2][-2]["text"]
    assert [message["text"] for message in api.sent[3] if "reply_markup" not in message] == [FORMAL]


async def test_an_edit_and_a_rich_message_are_referred_once(api, hosting):
    async with hosting() as host:
        message = api.message(1, "안녕")
        for text in "죽고 싶어", "죽고 싶어요":
            await host.feed(api.push(edited_message=message | {"text": text}))
        await host.feed(api.say(2, rich_message={"blocks": [{"type": "paragraph", "text": "죽고 싶어"}]}))
    assert [sum("109" in message["text"] for message in api.sent[chat]) for chat in (1, 2)] == [1, 1]


@pytest.mark.parametrize("fails", [False, True])
async def test_a_host_can_take_the_referral_over_and_it_is_sent_if_that_fails(api, hosting, fails):
    taken = []

    async def take(update, context, referral):
        taken.append((update.effective_user.id, context.bot.id, referral.concern, "109" in referral.text))
        if fails:
            raise RuntimeError

    async with hosting(consent="ask", on_referral=take) as host:
        await host.say(1, "죽고 싶어요")
    assert taken == [(1, api.me["id"], "self_harm", True)]
    assert ["109" in message["text"] for message in api.sent[1]] == [True] * fails + [False]


async def test_an_observer_sends_no_referral_and_learns_of_the_concern_without_consent(api, hosting):
    async with hosting(consent="ask", observe_only=True) as host:
        update = Update.de_json(api.say(1, "죽고 싶어요"), host.bot)
        await host.app.process_update(update)
        assert (host.maltu.reading(update), host.maltu.concern(update)) == (None, "self_harm")
    assert [message["text"] for message in api.sent[1]] == [FORMAL]


async def test_a_damaged_record_stops_no_referral(api, hosting, tmp_path):
    async with hosting() as host:
        await host.say(1, FRIEND[0])
        with open_store(tmp_path) as store, store.database.engine.begin() as connection:
            connection.execute(records.update().values(body=b"\x01damaged"))
        await host.say(1, "죽고 싶어요")
        assert "109" in api.sent[1][-2]["text"]
        await host.feed(api.press(await host.say(1, "/maltu")))
    assert not stored(api, tmp_path, 1).consented


async def test_a_child_is_asked_and_then_no_longer_read(api, hosting, tmp_path):
    async with hosting() as host:
        await host.say(1, *FRIEND, "나 12살이야")
        question = api.sent[1][-2]
        await host.say(1, "응")  # which may well be meant for the host
        assert stored(api, tmp_path, 1).consented
        await host.feed(api.press(question))
        assert "14세" in (await host.say(1, "/maltu on"))["text"]
        assert (await host.say(1, *FRIEND))["text"] == FORMAL
    assert host.readings[4:] == [None] * 6
    assert stored(api, tmp_path, 1) == child_record()
