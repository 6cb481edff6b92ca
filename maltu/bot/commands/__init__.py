"""Slash commands, whatever the messenger. A button types a command."""

from maltu.bot.commands.dispatch import MENU, PRIVATE, Commands, menu, parse_command

__all__ = ["MENU", "PRIVATE", "Commands", "menu", "parse_command"]
