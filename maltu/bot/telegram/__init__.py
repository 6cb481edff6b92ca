"""The only code that knows Telegram: the plugin, the service behind `maltu serve`, and what both share."""
