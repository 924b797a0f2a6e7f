"""A webhook bot that takes the milliseconds in its path to answer, and counts its answers."""

import asyncio
import runpy
import sys
from pathlib import Path

from aiohttp import web

starter = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "starter_bot.py"))["choose"]
answered = 0
bodies: list[str] = []


async def answer(request: web.Request) -> web.Response:
    global answered
    decision = (await request.json())["decision"] or {"options": [], "min": 0}
    if delay := int(request.match_info["delay"]):
        await asyncio.sleep(delay / 1000)
    answered += 1
    if answered % 20 == 0 and len(bodies) < 500:
        bodies.append(await request.text())
    return web.json_response({"choice": decision["options"][: decision["min"]]})


async def answer_as_the_starter(request: web.Request) -> web.Response:
    observation = await request.json()
    return web.json_response({"choice": starter(observation)} if observation["decision"] else {})


async def count(request: web.Request) -> web.Response:
    return web.json_response(answered)


async def sample(request: web.Request) -> web.Response:
    return web.json_response(bodies)


if __name__ == "__main__":
    app = web.Application()
    app.add_routes([web.post("/starter", answer_as_the_starter)])
    app.add_routes([web.post("/{delay}", answer), web.get("/count", count), web.get("/sample", sample)])
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), access_log=None, print=None)
