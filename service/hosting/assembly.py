"""Put one API process together."""

import time

from flask import Flask

from events.house import House
from events.metrics import Meter
from service.app import create_app
from service.callers import Callers
from service.calls import Services
from service.exposition import Exposition
from service.hosting.shared_trips import SharedTrips
from service.live.hub import Hub
from service.live.listener import Listener
from service.routes import moves
from spadille.settings import Settings
from spadille.storage.connections import STORE_ERRORS
from spadille.storage.opening import open_store
from spadille.storage.store import Store


def assemble(settings: Settings) -> tuple[Flask, Hub]:
    store = _wait_for_store(settings)
    house = House(settings, SharedTrips(store) if type(store) is Store else store)
    hub = Hub(house.games)
    meter = Meter(house, "api", lambda: hub.watching)
    metrics = Exposition(house.store, meter, [move.name for move in moves.routes.operations])
    app = create_app(Services(house, Callers(settings, house.profiles), hub, metrics), meter)
    meter.start()
    Listener(house, hub).start()
    return app, hub


def _wait_for_store(settings: Settings) -> Store:
    # Raising would make gunicorn give up altogether. It replaces a process that is silent for 30 seconds instead.
    while True:
        try:
            return open_store(settings)
        except STORE_ERRORS:
            time.sleep(0.2)
