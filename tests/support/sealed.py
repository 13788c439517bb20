"""A home of its own, a fixed identity, and no settings, keys or proxies from the machine."""

import os
import sys
from pathlib import Path

INHERITED = ("GIT_", "XDG_", "COPYDESK_", "LINKEDIN_", "OPENAI_", "LANGSMITH_", "GITHUB_", "SSH_AUTH")


def seal(home, monkeypatch):
    for name in list(os.environ):
        if name.startswith(INHERITED) or name.lower().endswith("_proxy") or name in ("EMAIL", "FORCE_COLOR"):
            monkeypatch.delenv(name)
    (home / ".gitconfig").write_text(
        "[user]\nname = Test Writer\nemail = writer@blog.example\n"
        "[init]\ndefaultBranch = main\n[core]\nfsync = none\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
        "[receive]\nautogc = false\n"
    )
    # Without bytecode, every hook would compile the package again.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_EDITOR", "false")
    monkeypatch.setenv("GIT_TERMINAL_PROMPT", "0")
    monkeypatch.setenv("BROWSER", "true")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
