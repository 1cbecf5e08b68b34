"""A client for the tickbox game server."""

from tickbox.client import Client
from tickbox.protocol import Entity, Event, Match, Player, TickboxError, Welcome
from tickbox.room import Room
from tickbox.server import Server
from tickbox.world import State, World

__all__ = [
    "Client",
    "Entity",
    "Event",
    "Match",
    "Player",
    "Room",
    "Server",
    "State",
    "TickboxError",
    "Welcome",
    "World",
]
