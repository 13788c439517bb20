"""The research route: a model and its tools take turns, until the model stops or its steps are spent."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, TypedDict

from copydesk import config
from copydesk.config import Role, Settings
from copydesk.errors import BadInput
from copydesk.graph import END, START, CompiledStateGraph, FileSaver, StateGraph
from copydesk.repo.git import Repo

if TYPE_CHECKING:
    from copydesk.ideas.researching import Researched
    from copydesk.ideas.tools import Toolbox
    from copydesk.models.answer import Answer

MAX_CALLS = 10


class ResearchState(TypedDict, total=False):
    basis: str  # a digest of the brief and settings; a run resumes only if it is unchanged
    messages: Annotated[list[dict[str, Any]], operator.add]
    returned: Annotated[list[dict[str, Any]], operator.add]  # each page that a tool gave
    steps_left: int
    model: str
    tokens_in: Annotated[int, operator.add]
    tokens_out: Annotated[int, operator.add]


class _Context(NamedTuple):
    """Passed to the nodes in the config, since it cannot be saved in a checkpoint."""

    role: Role
    toolbox: "Toolbox"
    tell: Callable[[str], None]


def research_route(saver: FileSaver | None = None) -> CompiledStateGraph:
    route = StateGraph(ResearchState).add_node("model", _model).add_node("tools", _tools)
    route.add_edge(START, "model")
    route.add_conditional_edges("model", _after_model, {"calls tools": "tools", "stops": END})
    route.add_conditional_edges("tools", _after_tools, {"steps left": "model", "limit reached": END})
    return route.compile(checkpointer=saver)


def research(
    repo: Repo, settings: Settings, name: str, tell: Callable[[str], None] = lambda _: None
) -> "Researched":
    from copydesk.ideas import researching
    from copydesk.ideas.seen import key
    from copydesk.repo.commits import require_ready
    from copydesk.repo.locks import locked

    role = _researcher(settings)
    require_ready(repo)
    slug, first_messages, toolbox = researching.prepare(repo, settings, name)
    basis = key(first_messages, settings.research, role.model)
    saver, thread = FileSaver(repo.state / "checkpoints"), f"research {slug}"
    route = research_route(saver)
    run = {"configurable": {"thread_id": thread, "context": _Context(role, toolbox, tell)}}
    with locked(repo, f"research-{key(slug)}"):
        start: ResearchState | None = None
        if route.get_state(run).values.get("basis") == basis:
            tell("Going on from where the last run stopped")
        else:
            saver.delete_thread(thread)
            start = {"basis": basis, "messages": first_messages, "steps_left": settings.research.steps}
        state = route.invoke(start, run)
        report = researching.commit_findings(repo, settings, slug, state)
        saver.delete_thread(thread)
    repo.cache.save()
    return report


def _researcher(settings: Settings) -> Role:
    role = settings.roles.researcher
    if role and role.model:
        return role
    raise BadInput(
        "the researcher is a command, and only a model can call tools" if role else "no researcher is named",
        fix=f"Name a model that can call tools in {config.FILE}:\nroles:\n"
        "  researcher: {model: NAME, base_url: URL, api_key_env: OPENAI_API_KEY}",
    )


def _model(state: ResearchState, config: dict[str, Any]) -> ResearchState:
    from copydesk.models.roles import ask

    role, toolbox, tell = config["configurable"]["context"]
    tell(f"Asking the researcher (steps left: {state['steps_left']})")
    answer = ask("researcher", role, state["messages"], toolbox.definitions())
    return {
        "messages": [_next_message(answer)],
        "steps_left": state["steps_left"] - 1,
        "model": answer.model,
        "tokens_in": answer.tokens_in,
        "tokens_out": answer.tokens_out,
    }


def _next_message(answer: "Answer") -> dict[str, Any]:
    """One with calls goes back as it came, since a server looks in it for its signature or reasoning."""
    if not (answer.message and answer.tool_calls):
        return {"role": "assistant", "content": answer.text}
    calls = [
        {"type": "function", **sent, "id": call.id}
        | {"function": sent["function"] | {"arguments": _valid_arguments(call.arguments)}}
        for sent, call in zip(answer.message["tool_calls"], answer.tool_calls, strict=True)
    ]
    return {"role": "assistant", **answer.message, "tool_calls": calls}


def _valid_arguments(arguments: str) -> str:
    """Some servers refuse a whole conversation in which earlier arguments are no JSON object."""
    import msgspec

    try:
        msgspec.json.decode(arguments, type=dict)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return "{}"
    return arguments


def _tools(state: ResearchState, config: dict[str, Any]) -> ResearchState:
    from copydesk.ideas.articles import Article
    from copydesk.ideas.tools import ToolResult
    from copydesk.models.answer import ToolCall
    from copydesk.util.threads import parallel_map

    _, toolbox, tell = config["configurable"]["context"]
    calls = [
        ToolCall(call["id"], call["function"]["name"], call["function"]["arguments"])
        for call in state["messages"][-1]["tool_calls"]
    ]
    earlier = [Article(**page) for page in state["returned"]]
    outcomes = list(parallel_map(lambda call: toolbox.run(call, earlier), calls[:MAX_CALLS]))
    for call, outcome in zip(calls, outcomes, strict=False):
        failure = f" {outcome.said}" if outcome.said.startswith("Error") else ""
        tell(" ".join(f"{call.name[:40]} {call.arguments[:120]}{failure}".split()))
    outcomes += [ToolResult(f"Error: at most {MAX_CALLS} calls run at once.", []) for _ in calls[MAX_CALLS:]]
    replies = [outcome.said for outcome in outcomes]
    if state["steps_left"] == 1:
        replies[-1] += "\n\nYou have one reply left. Call no more tools, and list what you found."
    return {
        "messages": [
            {"role": "tool", "tool_call_id": call.id, "content": text}
            for call, text in zip(calls, replies, strict=True)
        ],
        "returned": [page._asdict() for outcome in outcomes for page in outcome.pages if page not in earlier],
    }


def _after_model(state: ResearchState) -> Literal["calls tools", "stops"]:
    return "calls tools" if "tool_calls" in state["messages"][-1] else "stops"


def _after_tools(state: ResearchState) -> Literal["steps left", "limit reached"]:
    return "steps left" if state["steps_left"] else "limit reached"
