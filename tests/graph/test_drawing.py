from typing import TypedDict

from copydesk.graph import END, START, StateGraph


def graph_of(*names):
    graph = StateGraph(TypedDict("State", {"n": int}))
    for name in names:
        graph.add_node(name, lambda state: None)
    return graph.add_edge(START, names[0])


def test_fixed_edges_are_solid_and_conditional_ones_dashed():
    graph = graph_of("verify", "share", "blog-only", "end").add_edge("share", "end")
    graph.add_conditional_edges("verify", lambda state: "share", {"share": "share", "not live": "blog-only"})
    assert graph.compile(interrupt_before=["share"]).get_graph().draw_mermaid().splitlines() == [
        "graph TD",
        '    __start__(["START"])',
        '    verify["verify"]',
        '    share["share<br/>pause before"]',
        '    blog_only["blog-only"]',
        '    end_["end"]',
        '    __end__(["END"])',
        "    __start__ --> verify",
        "    blog_only --> __end__",
        "    end_ --> __end__",
        "    share --> end_",
        '    verify -.->|"not live"| blog_only',
        "    verify -.-> share",
    ]


def test_names_stay_text_and_stay_apart():
    drawn = graph_of("a-b", "a_b", "a b", '"]<i>').compile().get_graph().draw_mermaid()
    assert drawn.split()[3:5] == ['a_b_["a-b"]', 'a_b["a_b"]']
    assert 'a_b__["a b"]' in drawn
    assert '["#34;#93;#60;i#62;"]' in drawn


def test_a_router_with_undeclared_answers_may_lead_anywhere():
    edges = graph_of("a", "b").add_conditional_edges("a", lambda state: "b").compile().get_graph().edges
    assert [edge.target for edge in edges if edge.conditional] == [END, "a", "b"]
