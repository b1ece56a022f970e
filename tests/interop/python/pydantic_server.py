from fastapi import FastAPI, Request
from pydantic_ai import Agent, DeferredToolRequests, ModelRetry
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.ui.ag_ui import AGUIAdapter

from common import TEST_URL, ran, serve

model = OpenAIChatModel("script", provider=OpenAIProvider(base_url=f"{TEST_URL}/v1", api_key="none"))
agent = Agent(model, output_type=[str, DeferredToolRequests])


@agent.tool_plain
def look_up(word: str) -> str:
    """Looks a word up."""
    return ran(f"found {word}")


@agent.tool_plain
def crash() -> str:
    """Always fails."""
    raise ModelRetry("The ledger is closed.")


@agent.tool_plain(requires_approval=True)
def pay(amount: int) -> str:
    """Pays, if the user agrees."""
    return ran(f"paid {amount}")


app = FastAPI()


@app.post("/agent")
async def run(request: Request):
    adapter = await AGUIAdapter.from_request(request, agent=agent)
    page = "\n\n".join(item.value for item in adapter.run_input.context)
    return adapter.streaming_response(adapter.run_stream(instructions=page))


serve(app)
