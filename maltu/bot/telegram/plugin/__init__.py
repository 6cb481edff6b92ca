"""Maltu inside an existing python-telegram-bot application."""

from maltu.bot.telegram.plugin.application import Maltu

__all__ = ["Maltu"]
