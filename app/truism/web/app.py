"""Assemble the web application."""

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline

import truism
from truism.settings import read_settings
from truism.web.failures import handle_failures
from truism.web.metrics import TimeRequests
from truism.web.page import add_page
from truism.web.routes import question_routes, status_routes
from truism.web.service import Service


def create_app() -> FastAPI:
    settings = read_settings()
    service = Service(settings)
    app = FastAPIOffline(
        title="Truism",
        summary=truism.__doc__,
        version=truism.__version__,
        redoc_url=None,
        lifespan=lambda _: service.running(),
        routes=[*question_routes(service).routes, *status_routes(service).routes],
    )
    add_page(app)
    handle_failures(app)
    if origins := settings.cors_origins.replace(",", " ").split():
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            expose_headers=["Retry-After", "X-Cache"],
        )
    app.add_middleware(TimeRequests)
    return app
