"""The `tickbox_server` fixture, which pytest finds once this package is installed."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

import pytest

from tickbox.server import Server

MAX_SHOWN_FAULTS = 10
# The servers that the test itself has started. Those of other fixtures last until teardown.
SERVERS_OF_TEST = pytest.StashKey[list[Server]]()


def stop_and_judge(servers: list[Server]) -> str:
    """Returns what their scripts did wrong, if anything."""
    with ExitStack() as stack:
        for server in servers:
            stack.enter_context(server)
    faults = [fault for server in servers for fault in server.script_faults()]
    return "\n".join(faults[:MAX_SHOWN_FAULTS])


@pytest.fixture
def tickbox_server(request: pytest.FixtureRequest) -> Iterator[Callable[..., Server]]:
    """Starts servers, with the arguments of `tickbox.Server`, that stop when the test ends.

    The test fails on a script error that `Server.expect_script_error` has not allowed.
    """
    of_fixtures: list[Server] = []

    def start(*arguments: Any, **options: Any) -> Server:
        server = Server(*arguments, **options)
        request.node.stash.get(SERVERS_OF_TEST, of_fixtures).append(server)
        return server

    yield start
    servers = of_fixtures + request.node.stash.get(SERVERS_OF_TEST, [])
    if faults := stop_and_judge(servers):
        pytest.fail(faults, pytrace=False)


def note_end_of_setup(item: pytest.Item) -> None:
    item.stash[SERVERS_OF_TEST] = list[Server]()


def judge_test(item: pytest.Item) -> None:
    """Runs after a test that passed, so that it fails as a test and not in its teardown."""
    own: list[Server] = item.stash.get(SERVERS_OF_TEST, [])
    faults = stop_and_judge(own)
    own.clear()
    if faults:
        pytest.fail(faults, pytrace=False)


pytest_runtest_setup = pytest.hookimpl(trylast=True)(note_end_of_setup)
pytest_runtest_call = pytest.hookimpl(trylast=True)(judge_test)
