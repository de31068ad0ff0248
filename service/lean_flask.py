"""Moved to `service.responses`."""

from service.responses import JsonResponse as JsonResponse
