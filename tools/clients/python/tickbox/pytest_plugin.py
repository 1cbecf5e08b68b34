"""The `tickbox_server` fixture, which pytest finds once this package is installed."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack

import pytest

from tickbox.server import Server


@pytest.fixture
def tickbox_server() -> Iterator[Callable[..., Server]]:
    """Starts servers, with the arguments of `tickbox.Server`, that stop when the test ends."""
    with ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(Server(*arguments, **options))
