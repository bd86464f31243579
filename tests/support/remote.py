"""An agent served by the official A2A SDK, on loopback."""

import socket
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field

import uvicorn
from a2a.helpers import new_task_from_user_message, new_text_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from starlette.applications import Starlette
from starlette.datastructures import Headers

from tests.support.server import wait_until


@dataclass
class Remote(AgentExecutor):
    """`work` is a reply to send as a message, or an async function of the task's updater."""

    url: str
    work: object = "Answer: 42"
    card: AgentCard | None = None
    instead: object = None  # an ASGI app that answers in the agent's place
    requests: list = field(default_factory=list)  # the path and the headers of each
    messages: list = field(default_factory=list)
    cancelled: list = field(default_factory=list)
    app: Starlette | None = None

    def serve(
        self, work="Answer: 42", *, streaming=True, binding="JSONRPC", version="1.0", at=None, modes=()
    ):
        """Starts afresh, as another agent at the same address."""
        self.work, self.instead = work, None
        self.requests, self.messages, self.cancelled = [], [], []
        url = f"{at or self.url}/{'rpc' if binding == 'JSONRPC' else 'rest'}"
        self.card = AgentCard(
            name="gpt-6-luna",
            description="Answers.",
            version="1",
            supported_interfaces=[
                AgentInterface(url=url, protocol_binding=binding, protocol_version=version)
            ],
            capabilities=AgentCapabilities(streaming=streaming),
            default_input_modes=["text/plain", *modes],
            default_output_modes=["text/plain"],
            skills=[AgentSkill(id="answer", name="Answer", description="Answers.", tags=["answers"])],
        )
        handler = DefaultRequestHandler(self, InMemoryTaskStore(), self.card)
        routes = create_agent_card_routes(self.card) + create_jsonrpc_routes(
            handler, "/rpc", enable_v0_3_compat=True
        )
        self.app = Starlette(routes=routes + create_rest_routes(handler, path_prefix="/rest"))
        return self

    async def __call__(self, scope, receive, send):
        self.requests.append((scope["path"], Headers(scope=scope)))
        await (self.instead or self.app)(scope, receive, send)

    async def execute(self, context, event_queue):
        self.messages.append(context.message)
        if isinstance(self.work, str):
            return await event_queue.enqueue_event(new_text_message(self.work))
        await event_queue.enqueue_event(task := new_task_from_user_message(context.message))
        return await self.work(TaskUpdater(event_queue, task.id, task.context_id))

    async def cancel(self, context, event_queue):
        self.cancelled.append(context.task_id)
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


@contextmanager
def remote_agent():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        remote = Remote(f"http://127.0.0.1:{listener.getsockname()[1]}").serve()
        config = uvicorn.Config(remote, log_config=None, lifespan="off", ws="none", interface="asgi3")
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        wait_until(lambda: server.started)
        try:
            yield remote
        finally:
            server.should_exit = server.force_exit = True
            thread.join()
