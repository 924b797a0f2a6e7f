"""Reads give way to moves, but not for ever."""

import asyncio
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection

from sgtmajor.server.gateway.right_of_way import RightOfWay


def read():
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 7")
            return cursor.fetchone()[0]
    finally:
        connection.close()


@pytest.mark.django_db
def test_a_read_pauses_at_a_query_until_the_last_move_is_handled():
    way = RightOfWay(patience_seconds=60)
    with ThreadPoolExecutor(1) as thread:
        with way.taken():
            with way.taken():
                reading = thread.submit(way.run_giving_way, read)
            assert not wait([reading], timeout=0.2).done
        assert reading.result(timeout=30) == 7


@pytest.mark.django_db
def test_a_move_that_never_ends_does_not_stop_reads():
    way = RightOfWay()
    with ThreadPoolExecutor(1) as thread, way.taken():
        asyncio.run(asyncio.wait_for(way.wait(), 30))
        assert thread.submit(way.run_giving_way, read).result(timeout=30) == 7
