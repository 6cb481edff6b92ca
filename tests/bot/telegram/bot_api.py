"""A Bot API on loopback that keeps to Telegram's contract, records what it is sent, and fails on request."""

import asyncio
import itertools
import json
import random
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass

import aiohttp
from aiohttp import web

NESTED = {
    "reply_markup",
    "reply_parameters",
    "entities",
    "caption_entities",
    "media",
    "commands",
    "rich_message",
    "result",
}


def refusal(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description, "parameters": parameters}
    return web.json_response(body, status=status)


def user(number, language="ko"):
    return {"id": number, "is_bot": False, "first_name": "다온", "language_code": language}


def file(**fields):
    return {"file_id": "id", "file_unique_id": "id", "width": 1, "height": 1, **fields}


def chat_of(number):
    return {"id": number, "type": "private" if number > 0 else "supergroup"}


@dataclass
class Faults:
    """The share of calls that meet each fault. Half of the time-outs come after the message was delivered."""

    too_many: float = 0
    server_error: float = 0
    timeout: float = 0
    redelivery: float = 0
    stall_seconds: float = 2


class BotApi:
    def __init__(self, bot=4242, faults=None, seed=0):
        self.token = f"{bot}:loopback-token-of-the-tests"
        self.me = {"id": bot, "is_bot": True, "first_name": "Lenna", "username": "lenna_test_bot"}
        self.faults = faults or Faults()
        self.injected = defaultdict(int)
        self.interfere = None  # async (method, parameters) -> a response in place of the usual one, or None
        self.calls = defaultdict(list)  # by method
        self.sent = defaultdict(list)  # by chat
        self.webhook = ""
        self.unconfirmed = deque()
        self._confirmed = deque(maxlen=200)
        self._random = random.Random(seed)
        self._ids = itertools.count(1)
        self._arrived = asyncio.Event()

    async def __aenter__(self):
        application = web.Application()
        application.router.add_post("/bot{token}/{method}", self._handle)
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def push(self, **update):
        update = {"update_id": next(self._ids), **update}
        self.unconfirmed.append(update)
        self._arrived.set()
        return update

    def message(self, chat, text=None, sender=None, **fields):
        message = {"message_id": next(self._ids), "date": int(time.time()), "chat": chat_of(chat)}
        message |= {"from": user(sender or chat), **({} if text is None else {"text": text}), **fields}
        if text and text.startswith("/"):
            message["entities"] = [{"type": "bot_command", "offset": 0, "length": len(text.split()[0])}]
        return message

    def say(self, chat, text=None, sender=None, **fields):
        return self.push(message=self.message(chat, text, sender, **fields))

    def press(self, shown, index=0, sender=None):
        chat = shown["chat_id"]
        button = [button for row in shown["reply_markup"]["inline_keyboard"] for button in row][index]
        message = self.message(chat, shown["text"]) | {"from": self.me}
        query = {"id": str(next(self._ids)), "from": user(sender or chat), "chat_instance": "1", "message": message}
        return self.push(callback_query=query | {"data": button["callback_data"]})

    async def until(self, condition, seconds=20):
        async with asyncio.timeout(seconds):
            while not condition():  # noqa: ASYNC110
                await asyncio.sleep(0.005)

    async def next_sent(self, chat):
        before = len(self.sent[chat])
        await self.until(lambda: len(self.sent[chat]) > before)
        return self.sent[chat][before]

    async def ask(self, chat, text=None, sender=None, **fields):
        self.say(chat, text, sender, **fields)
        return await self.next_sent(chat)

    async def agree(self, chat, sender=None):
        self.press(await self.ask(chat, "/start", sender), sender=sender)
        return await self.next_sent(chat)

    async def deliver_by_webhook(self, urls, secret):
        """Post what is waiting, one update at a time per chat, to any replica, until each has had a 200."""
        by_chat = defaultdict(list)
        while self.unconfirmed:
            update = self.unconfirmed.popleft()
            by_chat[update["message"]["chat"]["id"]].append(update)

        async def post(updates):
            for update in updates:
                while True:
                    with suppress(aiohttp.ClientError):
                        async with session.post(self._random.choice(urls), json=update) as response:
                            if response.status == 200 and not self._happens("redelivery"):
                                break
                    await asyncio.sleep(0.02)

        headers = {"X-Telegram-Bot-Api-Secret-Token": secret}
        async with aiohttp.ClientSession(headers=headers, connector=aiohttp.TCPConnector(limit=40)) as session:
            await asyncio.gather(*map(post, by_chat.values()))

    def _happens(self, fault):
        happens = self._random.random() < getattr(self.faults, fault)
        self.injected[fault] += happens
        return happens

    async def _handle(self, request):
        if request.match_info["token"] != self.token:
            return refusal(401, "Unauthorized")
        method = request.match_info["method"]
        if request.content_type == "application/json":
            parameters = await request.json()
        else:
            parameters = {name: self._field(name, value) for name, value in (await request.post()).items()}
        if self.interfere and (response := await self.interfere(method, parameters)) is not None:
            return response
        if self._happens("too_many"):
            return refusal(429, "Too Many Requests: retry after 1", retry_after=1)
        if self._happens("server_error"):
            return web.Response(status=self._random.choice((500, 502, 503)), text="<html>Bad Gateway</html>")
        if method != "getUpdates" and self._happens("timeout"):
            if self._random.random() < 0.5:
                self.injected["timeout_after_delivery"] += method == "sendMessage"
                await self._answer(method, parameters)
            await asyncio.sleep(self.faults.stall_seconds)
            return refusal(504, "Gateway Timeout")
        return await self._answer(method, parameters)

    @staticmethod
    def _field(name, value):
        if isinstance(value, web.FileField):
            with value.file:
                return value.file.read()
        return json.loads(value) if name in NESTED or name in ("chat_id", "offset", "timeout") else value

    async def _answer(self, method, parameters):
        result = True
        if method == "getUpdates":
            return web.json_response({"ok": True, "result": await self._updates(parameters)})
        if method == "getMe":
            result = self.me
        elif method == "getWebhookInfo":
            result = {"url": self.webhook, "has_custom_certificate": False, "pending_update_count": 0}
        elif method == "answerGuestQuery":
            result = {"inline_message_id": "1"}
        elif method.startswith(("send", "edit")) and method not in ("sendChatAction", "editMessageReplyMarkup"):
            chat, text = parameters["chat_id"], parameters.get("text", "x")
            if not text.strip() or len(text.encode("utf-16-le")) > 2 * 4096:
                return refusal(400, "Bad Request: message is empty or too long")
            rows = parameters.get("reply_markup", {}).get("inline_keyboard", [])
            if any(len(button["callback_data"].encode()) > 64 for row in rows for button in row):
                return refusal(400, "Bad Request: BUTTON_DATA_INVALID")
            result = self.message(chat, text) | {"from": self.me}
            self.sent[chat].append(parameters | {"method": method, "at": time.monotonic(), "as": result})
            result = [result] if method == "sendMediaGroup" else result
        self.calls[method].append(parameters)
        return web.json_response({"ok": True, "result": result})

    async def _updates(self, parameters):
        while self.unconfirmed and self.unconfirmed[0]["update_id"] < parameters.get("offset", 0):
            self._confirmed.append(self.unconfirmed.popleft())
        if not self.unconfirmed:
            self._arrived.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrived.wait(), parameters.get("timeout", 0))
        again = list(self._confirmed)[-20:] if self._confirmed and self._happens("redelivery") else []
        return [*again, *itertools.islice(self.unconfirmed, 100 - len(again))]
