"""From feeds to a sourced brief: what the nodes of the ideas and research routes do."""
