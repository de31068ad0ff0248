"""The API, one module for each resource. Each has a `routes`."""

import importlib
import pkgutil

from service.api.operations import Routes


def routes_by_module() -> dict[str, Routes]:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    return {name: importlib.import_module(f"{__name__}.{name}").routes for name in names}


def all_routes() -> list[Routes]:
    return list(routes_by_module().values())
