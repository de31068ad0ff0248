"""Put one API process together."""

from flask import Flask

from events.house import House
from events.metrics import Meter
from service.app import create_app
from service.callers import Callers
from service.calls import Services
from service.exposition import Exposition
from service.hosting.auto_pipeline import AutoPipeline
from service.live.hub import Hub
from service.live.listener import Listener
from service.routes import moves
from spadille.settings import Settings
from spadille.storage.store import Store


def assemble(settings: Settings, store: Store) -> tuple[Flask, Hub]:
    house = House(settings, AutoPipeline(store) if type(store) is Store else store)
    hub = Hub(house.games)
    meter = Meter(house, "api", lambda: hub.watching)
    metrics = Exposition(house.store, meter, [move.name for move in moves.routes.operations])
    app = create_app(Services(house, Callers(settings, house.profiles), hub, metrics), meter)
    meter.start()
    Listener(house, hub).start()
    return app, hub
