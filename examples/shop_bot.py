"""An order bot whose formal messages reach each customer in the register that fits."""

import os

from telegram import Update
from telegram.ext import Application, CommandHandler, ContextTypes, MessageHandler, filters

from maltu import Maltu

server = os.environ.get("MALTU_TELEGRAM_URL", "https://api.telegram.org")
maltu = Maltu()
app = maltu.attach(Application.builder().token(os.environ["TELEGRAM_BOT_TOKEN"]).base_url(f"{server}/bot"))


async def order(update: Update, context: ContextTypes.DEFAULT_TYPE) -> None:
    if update.message:
        await update.message.reply_html("주문이 <b>접수되었습니다</b>.")


async def terms(update: Update, context: ContextTypes.DEFAULT_TYPE) -> None:
    if update.message:
        with maltu.verbatim():
            await update.message.reply_text("환불은 7일 안에만 가능합니다.")


app.add_handler(CommandHandler("terms", terms))
app.add_handler(MessageHandler(filters.TEXT, order))
app.run_polling()
