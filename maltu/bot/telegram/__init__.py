"""The only code that knows Telegram: the service behind `maltu serve`, and the plugin."""
