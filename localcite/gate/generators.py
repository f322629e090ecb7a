"""Calls a generator, sync or async, and turns whatever it raises into a reply like any other."""

import asyncio
import functools
import inspect
import os
import threading
from collections.abc import Awaitable, Callable

from localcite.gate.request import RepairRequest

Generator = Callable[[RepairRequest], str | Awaitable[str]]


def name_of(generator: Generator | None) -> str | None:
    """For the audit log."""
    if generator is None:
        return None
    return str(getattr(generator, "__qualname__", type(generator).__qualname__))


def ask(generator: Generator, request: RepairRequest) -> object:
    reply = _call(generator, request)
    if not inspect.isawaitable(reply):
        return reply
    # A SystemExit left to the shared event loop would stop it for good.
    awaiting = _await(reply, catching=BaseException)
    reply = asyncio.run_coroutine_threadsafe(awaiting, _event_loop(os.getpid())).result()
    if isinstance(reply, BaseException) and not isinstance(reply, Exception):
        raise reply
    return reply


async def aask(generator: Generator, request: RepairRequest) -> object:
    if inspect.iscoroutinefunction(generator):
        reply = _call(generator, request)
    else:
        reply = await asyncio.to_thread(_call, generator, request)
    return await _await(reply, catching=Exception) if inspect.isawaitable(reply) else reply


def _call(generator: Generator, request: RepairRequest) -> object:
    try:
        return generator(request)
    except Exception as error:
        return error


async def _await(reply: Awaitable[object], catching: type[BaseException]) -> object:
    try:
        return await reply
    except catching as error:
        return error


@functools.cache
def _event_loop(_process: int) -> asyncio.AbstractEventLoop:
    """One for good: an async client stays tied to its first loop, and a notebook's is in use."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="localcite-generator", daemon=True).start()
    return loop
