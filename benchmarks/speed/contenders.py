"""The other sides of `calls.py`. Each asks five models on a loopback provider some questions.

python contenders.py NAME URL QUESTIONS
"""

import asyncio
import json
import os
import sys
from pathlib import Path

MODELS = "abcde"
AT_ONCE = 8


async def each_question(ask, questions):
    left = iter(questions)

    async def work():
        for question in left:
            await ask(question)

    await asyncio.gather(*(work() for _ in range(AT_ONCE)))


async def sdk(url, questions):
    from openai import AsyncOpenAI, DefaultAioHttpClient

    async with AsyncOpenAI(base_url=url, api_key="none", http_client=DefaultAioHttpClient()) as client:

        async def ask(question):
            messages = [{"role": "user", "content": question}]
            await asyncio.gather(
                *(client.chat.completions.create(model=m, messages=messages) for m in MODELS)
            )

        await each_question(ask, questions)


async def consortium(url, questions):
    folder = Path.home() / ".config" / "io.datasette.llm"
    folder.mkdir(parents=True, exist_ok=True)
    models = [{"model_id": m, "model_name": m, "api_base": url, "can_stream": False} for m in MODELS]
    (folder / "extra-openai-models.yaml").write_text(json.dumps(models))
    from llm_consortium.models import ConsortiumConfig
    from llm_consortium.orchestrator import ConsortiumOrchestrator

    team = ConsortiumOrchestrator(
        ConsortiumConfig(models=dict.fromkeys(MODELS, 1), arbiter="a", max_iterations=1)
    )
    for question in questions:
        team.orchestrate(question)


async def council(url, questions):
    provider = {"enabled": True, "base_url": f"{url}/chat/completions"}
    Path("llm_council.yaml").write_text(json.dumps({"gateways": {"providers": {"openrouter": provider}}}))
    os.environ.update(LLM_COUNCIL_OFFLINE="true", LLM_COUNCIL_CHAIRMAN="a", OPENROUTER_API_KEY="none")
    from llm_council.council import run_full_council
    from llm_council.gateway.resolver import resolve_endpoint

    assert resolve_endpoint()[0].startswith(url)
    await each_question(lambda question: run_full_council(question, models=list(MODELS)), questions)


def loopback_only(event, arguments):
    """The peers know public addresses, and fall back on them when a setting is not understood."""
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        print(f"refused to reach {host}", file=sys.stderr, flush=True)
        os._exit(1)


if __name__ == "__main__":
    sys.addaudithook(loopback_only)
    name, url, count = sys.argv[1:]
    contender = {"sdk": sdk, "llm-consortium": consortium, "llm-council-core": council}[name]
    asyncio.run(contender(url, [f"What is {number} + 17?" for number in range(int(count))]))
