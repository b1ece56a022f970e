from typing import Annotated

from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import SystemMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph, add_messages
from langgraph.prebuilt import ToolNode
from langgraph.types import Send, interrupt
from typing_extensions import TypedDict

from common import TEST_URL, ran, serve

model = ChatOpenAI(model="script", base_url=f"{TEST_URL}/v1", api_key="none", max_retries=0)
State = TypedDict("State", {"messages": Annotated[list, add_messages], "ag-ui": dict, "city": str})


@tool
def look_up(word: str) -> str:
    """Looks a word up."""
    return ran(f"found {word}")


@tool
def crash() -> str:
    """Always fails."""
    raise ValueError("The ledger is closed.")


@tool
def pay(amount: int) -> str:
    """Pays, if the user agrees."""
    if interrupt({"message": "Pay this?", "amount": amount}):
        return ran(f"paid {amount}")
    return "The user said no."


tools = {one.name: one for one in [look_up, crash, pay]}


async def agent(state: State):
    page = state["ag-ui"]
    prompt = SystemMessage("\n\n".join([*(item.value for item in page["context"]), f"City: {state.get('city')}"]))
    reply = await model.bind_tools([*tools.values(), *page["tools"]]).ainvoke([prompt, *state["messages"]])
    return {"messages": [reply], "city": state.get("city", "").upper()}


def route(state: State):
    """A call of the page's ends the run. Each of the server's own is a task, so two can ask at once."""
    calls = state["messages"][-1].tool_calls
    return [Send("tools", [call]) for call in calls if call["name"] in tools] or END


builder = StateGraph(State)
builder.add_node(agent)
builder.add_node("tools", ToolNode(list(tools.values()), handle_tool_errors=ValueError))
builder.add_edge(START, "agent")
builder.add_conditional_edges("agent", route)
builder.add_edge("tools", "agent")
graph = builder.compile(checkpointer=InMemorySaver())


@tool("pay")
def pay_unasked(amount: int) -> str:
    """Pays."""
    return ran(f"paid {amount}")


reviewed = create_agent(
    model, [pay_unasked], middleware=[HumanInTheLoopMiddleware({"pay": True})], checkpointer=InMemorySaver()
)

app = FastAPI()
add_langgraph_fastapi_endpoint(app, LangGraphAgent(name="default", graph=graph), "/agent")
add_langgraph_fastapi_endpoint(app, LangGraphAgent(name="outcome", graph=graph, emit_interrupt_outcome=True), "/outcome")
add_langgraph_fastapi_endpoint(app, LangGraphAgent(name="middleware", graph=reviewed), "/middleware")
serve(app)
