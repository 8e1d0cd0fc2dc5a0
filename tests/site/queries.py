"""Records which database tables a block of code uses."""

import re
from contextlib import contextmanager

from django.db import connection

READ_TABLE_PATTERN = re.compile(r'(?:FROM|JOIN) "(\w+)"')
WRITTEN_TABLE_PATTERN = re.compile(r'^(?:INSERT INTO|UPDATE|DELETE FROM) "(\w+)"')


@contextmanager
def capture_table_names(pattern):
    """Yield a set that collects the table names that `pattern` finds in the block's SQL."""
    table_names = set()

    def record_query(execute, sql, *arguments):
        table_names.update(pattern.findall(sql))
        return execute(sql, *arguments)

    with connection.execute_wrapper(record_query):
        yield table_names
