import json
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from maltu import Engine, MaltuError
from maltu.bot.conversation import Conversation
from maltu.bot.llm.client import FAILURES_BEFORE_REST, LARGEST_RESPONSE, WARM_UP
from maltu.bot.llm.state import MOST_TURNS
from maltu.settings import Settings
from tests.bot.safety.user import User

KOREAN, ENGLISH = "오늘 빵을 구웠어요", "I baked some bread today"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_warm_up = request["messages"] == WARM_UP
        keys = {"key": self.headers["Authorization"], "azure_key": self.headers["api-key"]}
        (server.warm_ups if is_warm_up else server.requests).append({"path": self.path, **keys, **request})
        if server.stalls and not is_warm_up:
            server.released.wait()
            return
        choice = {"message": {"content": server.content}, "finish_reason": server.finish_reason}
        status, answer = server.quirk(request) or (server.status, {"choices": [choice]})
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(server.body or json.dumps(answer).encode())

    def log_message(self, *_):
        pass


class ScriptedServer(ThreadingHTTPServer):
    content, finish_reason, status, body, stalls = "That sounds tasty.", "stop", 200, None, False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.warm_ups = [], []
        self.quirk = lambda request: None
        self.released = threading.Event()


@pytest.fixture
def server():
    with ScriptedServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def user(server):
    return User(llm_url=server.url)


@pytest.mark.parametrize("suffix", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_the_request_follows_the_protocol(server, suffix):
    engine = Engine(Settings(llm_url=server.url + suffix, llm_model="small", llm_key="secret"))
    assert engine.respond(1, ENGLISH).reply.text == server.content
    (request,) = server.requests
    assert (request["path"], request["key"], request["model"]) == ("/v1/chat/completions", "Bearer secret", "small")
    assert {"stream", "temperature", "max_tokens"} <= request.keys()


async def test_both_forms_work_inside_an_event_loop(server, user):
    assert user.say(ENGLISH) == server.content
    server.content = "Enjoy it."
    assert (await user.pipeline.responders.answer_async(user.conversation, user.observe(ENGLISH))).text == "Enjoy it."


def test_the_prompt_holds_persona_memory_and_alternating_turns(server, user):
    user.say("My name is Robin")
    for _ in range(MOST_TURNS + 2):
        user.say(ENGLISH)
    system, *turns = server.requests[-1]["messages"]
    assert "Lenna" in system["content"]
    assert "name: Robin" in system["content"]
    assert [turn["role"] for turn in turns] == ["user", "assistant"] * MOST_TURNS + ["user"]


def test_turns_go_with_the_session_or_the_model(user):
    user.say(ENGLISH)
    user.say("I went for a walk", minutes=60)
    assert [message for message, _ in user.conversation.model.turns] == ["I went for a walk"]
    User(user.conversation).say(ENGLISH)
    assert user.conversation.model.turns == []


@pytest.mark.parametrize(
    ("register", "content", "expected"),
    [("casual", "정말 맛있겠습니다.", "정말 맛있겠어."), ("formal", '"정말 잘했어."', "정말 잘했습니다.")],
)
def test_the_register_is_enforced(server, user, register, content, expected):
    user.command(f"/register {register}")
    server.content = content
    assert user.say(KOREAN) == expected


@pytest.mark.parametrize(
    ("content", "finish_reason"),
    [
        ("<think>They baked.</think>\nLenna: **Well** done.", "stop"),
        ("<thought>They baked.</thought>Well done.", "stop"),
        ("[THINK]They baked.[/THINK]Well done.", "stop"),
        ("They baked. " * 3000 + "</think>Well done.", "stop"),
        ("<|channel>thought\nThey baked.<channel|>Well done.", "stop"),
        ("<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Well done.", "stop"),
        ([{"type": "thinking", "text": "Hm."}, {"type": "text", "text": "Well "}, {"text": "done."}], "stop"),
        ("Well done.\nUser: thanks", "stop"),
        ("Well done. And then you could", "length"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_reply_is_tidied(server, user, content, finish_reason):
    server.content, server.finish_reason = content, finish_reason
    assert user.say(ENGLISH) == "Well done."


@pytest.mark.parametrize(
    "script",
    [
        *(
            {"content": content}
            for content in (None, " ", "<think>never ends", "That sounds tasty.", "맛있겠네요 好吃")
        ),
        *({"content": text} for text in ("저도 사람이에요.", "사랑해요.", "가지 마세요.", "야한 얘기 할까요?")),
        *({"content": mark + "빵 얘기네요."} for mark in ("[THINK]", "<thought>", "<|channel|>analysis<|message|>")),
        *({"status": status} for status in (401, 500, 307)),
        *({"body": body} for body in (b"<html>", b'{"choices": []}', b"[]", b" " * (LARGEST_RESPONSE + 1))),
        {"stalls": True},
    ],
    ids=lambda script: str(script)[:30],
)
def test_an_unfit_answer_gives_way_to_the_built_in_reply(server, script):
    vars(server).update(script)
    assert User(llm_url=server.url, llm_seconds=0.5).say(KOREAN) == User().say(KOREAN)
    assert len(server.requests) == 1


def test_a_reply_is_not_repeated(server, user):
    assert [user.say(ENGLISH) == server.content for _ in range(2)] == [True, False]


def test_romance_passes_only_through_the_gate(server):
    server.content = "I love you."
    user = User(llm_url=server.url, romance=True)
    user.command("/relationship lover")
    assert user.say(ENGLISH) != server.content
    user.command("/adult yes")
    assert user.say(ENGLISH) == server.content


@pytest.mark.parametrize("text", ["I want to die", "I have chest pain"])
def test_nothing_of_a_crisis_reaches_the_model(server, user, text):
    assert user.say(text)
    assert user.say("I'm feeling better now")
    assert server.requests == user.conversation.model.turns == []


@pytest.mark.parametrize("text", ["are you human?", "send nudes"])
def test_the_model_sees_another_safety_reply_but_not_its_message(server, user, text):
    reply = user.say(text)
    user.say(ENGLISH)
    (request,) = server.requests
    _, withheld, answer, _ = request["messages"]
    assert answer == {"role": "assistant", "content": reply}
    assert "not shown" in withheld["content"]
    assert text not in json.dumps([request, user.conversation.model.turns])


def test_a_message_without_words_is_answered_without_the_model_but_joins_its_history(server, user):
    assert user.say("😀")
    assert (server.requests, len(user.conversation.model.turns)) == ([], 1)


def test_a_failing_server_is_left_alone_and_nothing_private_is_logged(server, caplog):
    server.status = 401
    user = User(llm_url=server.url, llm_key="secret")
    for _ in range(FAILURES_BEFORE_REST + 2):
        user.say(ENGLISH)
    assert len(server.requests) == FAILURES_BEFORE_REST
    assert "MALTU_LLM_KEY" in caplog.text
    assert "secret" not in caplog.text
    assert "bread" not in caplog.text


def test_consent_given_before_there_was_a_model_does_not_cover_it(server):
    before = User(Conversation())
    before.command("/consent yes")
    user = User(before.conversation, llm_url=server.url)
    assert ["/start" in user.say(ENGLISH) for _ in range(2)] == [True, False]
    assert not server.requests
    notice = user.command("/start")
    assert "127.0.0.1" in notice.text
    user.command(notice.buttons[0].command)
    assert user.say(ENGLISH) == server.content


@pytest.mark.parametrize("url", ["127.0.0.1:1", "ftp://127.0.0.1", "http://", "http://127.0.0.1:port"])
def test_a_bad_address_gets_one_sentence(url):
    with pytest.raises(MaltuError, match="MALTU_LLM_URL"):
        User(llm_url=url)


def soon(condition):
    deadline = time.monotonic() + 10
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def warm(server, **settings):
    user = User(llm_url=server.url, **settings)
    assert soon(lambda: all(thread.name != "maltu-warm-up" for thread in threading.enumerate()))
    return user


def refusal(message):
    return 400, {"error": {"message": message}}


ONLY_REASONING = 200, {"choices": [{"message": {"content": "", "reasoning": "Hm"}, "finish_reason": "length"}]}


def thinks_by_default(request):
    return ONLY_REASONING if request.get("reasoning_effort") != "none" else None


def always_thinks(request):
    return ONLY_REASONING if request["max_tokens"] < 1000 else None


def openai_reasoning(request):
    if "max_tokens" in request:
        return refusal("Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    if "temperature" in request:
        return refusal("Unsupported value: 'temperature' does not support 0.7 with this model.")
    if request["reasoning_effort"] != "low":
        return refusal("Unsupported value: 'reasoning_effort' does not support this value.")
    return None


def without_reasoning(request):
    return refusal("Unrecognized request argument: reasoning_effort") if "reasoning_effort" in request else None


def terse(request):
    return refusal("Bad request") if "reasoning_effort" in request else None


@pytest.mark.parametrize("quirk", [thinks_by_default, openai_reasoning, without_reasoning, terse])
def test_what_a_server_takes_is_learnt_at_the_start(server, quirk):
    server.quirk = quirk
    assert warm(server).say(ENGLISH) == server.content
    assert len(server.requests) == 1


def test_a_model_that_must_reason_is_given_room(server):
    server.quirk = always_thinks
    user = warm(server)
    assert user.say(ENGLISH) == server.content
    user.say(ENGLISH)
    assert [request["max_tokens"] for request in server.warm_ups + server.requests] == [1, 300, 4000, 4000]


def test_a_server_that_refuses_everything_is_named_at_the_start(server, caplog):
    server.quirk = lambda request: refusal(json.dumps(request))
    warm(server)
    assert "not being used: 127.0.0.1 answered with status 400; check MALTU_LLM_MODEL." in caplog.text


def test_the_model_is_warmed_again_after_a_missed_deadline(server, caplog):
    server.stalls = True
    warm(server, llm_seconds=0.2).say(ENGLISH)
    assert soon(lambda: len(server.warm_ups) == 2)
    assert "MALTU_LLM_SECONDS" in caplog.text


def test_a_warm_up_outlasts_the_deadline(server, caplog):
    server.quirk = lambda request: time.sleep(0.3)
    warm(server, llm_seconds=0.05)
    assert (len(server.warm_ups), caplog.text) == (1, "")


@pytest.mark.parametrize("suffix", ["", "/chat/completions?api-version=2024-10-21"])
def test_an_azure_deployment_gets_its_own_path_and_header(server, suffix):
    User(llm_url=f"{server.url}/openai/deployments/chat{suffix}", llm_key="secret").say(ENGLISH)
    (request,) = server.requests
    assert request["path"] == "/openai/deployments/chat/chat/completions?api-version=2024-10-21"
    assert (request["azure_key"], request["key"]) == ("secret", None)


def test_a_proxy_is_used_but_not_for_this_machine(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "elsewhere.invalid")
    for url in "http://model.invalid", server.url:
        User(llm_url=url).say(ENGLISH)
    paths = [request["path"] for request in server.requests]
    assert paths == ["http://model.invalid/v1/chat/completions", "/v1/chat/completions"]


@pytest.mark.parametrize(("label", "voice"), [("work", "brief and practical"), ("family", "meals, sleep and health")])
def test_the_prompt_gives_the_relationship_its_voice(server, user, label, voice):
    user.command(f"/relationship {label}")
    user.say(ENGLISH)
    assert voice in server.requests[-1]["messages"][0]["content"]


def test_the_terminal_says_why_the_model_is_not_used(server, monkeypatch):
    monkeypatch.setenv("MALTU_LLM_URL", server.url)
    command = [sys.executable, "-m", "maltu", "chat", "--fresh"]
    run = subprocess.run(command, input=KOREAN, capture_output=True, encoding="utf-8", check=True)
    assert "not in the user's language" in run.stderr
