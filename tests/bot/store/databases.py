"""A fresh database of each kind. PostgreSQL needs MALTU_TEST_POSTGRES_URL, which `.ci/postgres` provides."""

import os
import uuid

import pytest
import sqlalchemy as sql

# Read on import, since tests run with Maltu's variables cleared.
_SERVER = os.environ.get("MALTU_TEST_POSTGRES_URL")


@pytest.fixture
def postgres_url():
    if not _SERVER:
        pytest.skip("MALTU_TEST_POSTGRES_URL is not set")
    url, name = sql.make_url(_SERVER).set(drivername="postgresql+psycopg"), f"maltu_test_{uuid.uuid4().hex}"
    engine = sql.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sql.NullPool)
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else None
