"""`maltu serve`."""


def serve() -> None:
    """Run the Telegram bot whose token is in TELEGRAM_BOT_TOKEN."""
    import asyncio
    import logging

    from maltu.bot.telegram.service.lifecycle import serve_until_signalled
    from maltu.bot.telegram.service.settings import ServiceSettings

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("maltu").setLevel(logging.INFO)
    asyncio.run(serve_until_signalled(ServiceSettings()))
