"""From a brief or a draft to a checked post, or to an explained rejection."""
