"""A bot that has its users' consent already, leaves its wording alone, and acts on the reading itself."""

import os

from telegram import Update
from telegram.ext import Application, ContextTypes, MessageHandler, filters

from maltu import Maltu

server = os.environ.get("MALTU_TELEGRAM_URL", "https://api.telegram.org")
maltu = Maltu(consent="host", observe_only=True)
app = maltu.attach(Application.builder().token(os.environ["TELEGRAM_BOT_TOKEN"]).base_url(f"{server}/bot"))


async def answer(update: Update, context: ContextTypes.DEFAULT_TYPE) -> None:
    if update.message:
        reading = maltu.reading(update)
        upset = reading is not None and reading.sentiment < 0.3
        await update.message.reply_text("상담원을 바로 연결하겠습니다." if upset else "문의가 접수되었습니다.")


app.add_handler(MessageHandler(filters.TEXT, answer))
app.run_polling()
