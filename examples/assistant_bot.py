"""A bot with a language model of its own, which Maltu tells how to speak. Upset users go to a person."""

import os

import httpx
from telegram import Update
from telegram.ext import Application, ContextTypes, MessageHandler, filters

from maltu import Maltu, prompt_line

server = os.environ.get("MALTU_TELEGRAM_URL", "https://api.telegram.org")
maltu = Maltu(consent="host", profile=False)
app = maltu.attach(Application.builder().token(os.environ["TELEGRAM_BOT_TOKEN"]).base_url(f"{server}/bot"))


async def hand_over(update: Update, context: ContextTypes.DEFAULT_TYPE) -> None:
    if update.message:
        with maltu.verbatim():
            await update.message.reply_text("상담원을 연결해 드리겠습니다.")


async def answer(update: Update, context: ContextTypes.DEFAULT_TYPE) -> None:
    if update.message:
        system = f"You help the customers of a bookshop. {prompt_line(maltu.reading(update))}"
        messages = [{"role": "system", "content": system}, {"role": "user", "content": update.message.text}]
        async with httpx.AsyncClient(base_url=os.environ["ASSISTANT_URL"], timeout=60) as client:
            request = {"model": os.environ["ASSISTANT_MODEL"], "messages": messages}
            response = await client.post("/v1/chat/completions", json=request)
        # Models drift out of a register, so the answer is restyled like any other message.
        rich = {"markdown": response.raise_for_status().json()["choices"][0]["message"]["content"]}
        await context.bot.do_api_request("sendRichMessage", {"chat_id": update.message.chat_id, "rich_message": rich})


upset_client = maltu.filters.relationship("work") & maltu.filters.mood("stress")
app.add_handler(MessageHandler(maltu.filters.concern("scam") | upset_client, hand_over))
app.add_handler(MessageHandler(filters.TEXT, answer))
app.run_polling()
