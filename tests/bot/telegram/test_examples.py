import subprocess
import sys
from pathlib import Path

from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.bot.telegram.processes import FRIEND, running

EXAMPLES = Path(__file__).parents[3] / "examples"


async def test_shop_bot(api, tmp_path):
    async with running(api, tmp_path, (sys.executable, EXAMPLES / "shop_bot.py")):
        api.say(1, "안녕")
        await api.until(lambda: len(api.sent[1]) == 2, 60)
        api.press(api.sent[1][1])
        await api.next_sent(1)
        assert [(await api.ask(1, text))["text"] for text in FRIEND][-1] == "주문이 <b>접수되었어</b>."
        assert (await api.ask(1, "/terms"))["text"] == "환불은 7일 안에만 가능합니다."


async def test_observer_bot(api, tmp_path):
    async with running(api, tmp_path, (sys.executable, EXAMPLES / "observer_bot.py")):
        api.say(1, "정말 좋아요 감사합니다")
        api.say(1, "진짜 최악이고 너무 짜증나요")
        await api.until(lambda: len(api.sent[1]) == 2, 60)
    assert [reply["text"] for reply in api.sent[1]] == ["문의가 접수되었습니다.", "상담원을 바로 연결하겠습니다."]


async def test_assistant_bot(api, tmp_path, monkeypatch):
    prompts = []

    async def complete(request):
        prompts.append((await request.json())["messages"][0]["content"])
        return web.json_response({"choices": [{"message": {"content": "그 책은 **재고가 있습니다**."}}]})

    model = web.Application()
    model.router.add_post("/v1/chat/completions", complete)
    async with TestServer(model) as server:
        monkeypatch.setenv("ASSISTANT_URL", str(server.make_url("")))
        monkeypatch.setenv("ASSISTANT_MODEL", "any")
        async with running(api, tmp_path, (sys.executable, EXAMPLES / "assistant_bot.py")):
            for text in *FRIEND, "검찰이라면서 안전 계좌로 돈을 보내라고 전화가 왔어":
                api.say(1, text)
            await api.until(lambda: len(api.sent[1]) == 5, 60)
    assert ["반말" in prompt for prompt in (prompts[0], prompts[-1])] == [False, True]
    assert api.sent[1][3]["rich_message"] == {"markdown": "그 책은 **재고가 있어**."}
    assert api.sent[1][4]["text"] == "상담원을 연결해 드리겠습니다."


def test_any_messenger_needs_neither_telegram_nor_a_database():
    command = [sys.executable, "-X", "utf8", "-X", "importtime", EXAMPLES / "any_messenger.py"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert [line.split(": ")[1] for line in done.stdout.splitlines()] == [
        "주문이 접수되었어.",
        "주문이 접수되었습니다.",
    ]
    assert not any(library in done.stderr for library in ("sqlalchemy", "cryptography", "telegram"))
