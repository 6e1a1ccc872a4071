"""Alembic runs this file to migrate the connection that `Database.migrate` hands it."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
