from tests.bot.store.databases import database_url, postgres_url

__all__ = ["database_url", "postgres_url"]
