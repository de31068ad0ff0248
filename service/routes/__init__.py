"""The API, one module for each resource. Each has a `routes`."""

import importlib
import pkgutil

from service.operations import Routes


def all_routes() -> list[Routes]:
    return [importlib.import_module(f"{__name__}.{module.name}").routes for module in pkgutil.iter_modules(__path__)]
