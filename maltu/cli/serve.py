"""`maltu serve`."""


def serve() -> None:
    """Run the Telegram bot whose token is in TELEGRAM_BOT_TOKEN."""
    import asyncio
    import logging

    from maltu.bot.telegram.service import serve_until_signalled
    from maltu.bot.telegram.settings import ServiceSettings

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("maltu").setLevel(logging.INFO)
    # It would log malformed requests byte for byte.
    logging.getLogger("aiohttp.server").disabled = True
    asyncio.run(serve_until_signalled(ServiceSettings()))
