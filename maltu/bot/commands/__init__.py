"""Slash commands, whatever the messenger. A button types a command."""

from maltu.bot.commands.dispatch import MENU, PRIVATE, Commands, menu, parse_command, words_in

__all__ = ["MENU", "PRIVATE", "Commands", "menu", "parse_command", "words_in"]
