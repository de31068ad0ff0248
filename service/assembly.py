"""Put one API process together."""

from flask import Flask

from events.bootstrap import House
from events.monitoring.metrics import Meter
from service.api.calls import Services
from service.api.exposition import Exposition
from service.api.routes import moves
from service.app import create_app
from service.auth.callers import Callers
from service.streaming.hub import Hub
from service.streaming.listener import Listener
from spadille.settings import Settings
from spadille.storage.auto_pipeline import AutoPipeline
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
