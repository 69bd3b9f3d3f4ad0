"""Peer: the least that a FastAPI route can do."""

from fastapi import FastAPI, Response

app = FastAPI()


@app.get("/")
async def nothing() -> Response:
    return Response()
