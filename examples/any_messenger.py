"""Maltu without Telegram: pass on what users write, and restyle what you send."""

from maltu import Engine

CHATS = {
    "minsu": ["야 뭐 해 ㅋㅋ", "배고픈데 치킨 시키자", "빨리 좀 와라 ㅋㅋㅋ", "너 또 늦냐"],
    "client": ["안녕하십니까", "견적서 보내 드렸습니다", "확인 부탁드립니다"],
}

with Engine() as engine:  # Engine(persistent=True) keeps the conversations, encrypted
    for chat, messages in CHATS.items():
        for text in messages:
            reading = engine.read(chat, text)
        print(f"{chat} ({reading.label}):", engine.restyle(chat, "주문이 접수되었습니다."))
