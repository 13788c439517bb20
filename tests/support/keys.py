"""SSH keys for approvers."""

import subprocess


def new_key(folder, name, kind="ed25519"):
    """Its line in an allowed-signers file."""
    subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", "", "-f", folder / name], check=True)
    return f"{name}@blog.example {(folder / f'{name}.pub').read_text()}"


def trust(blog, *lines):
    blog.commit({"allowed_signers": "".join(lines)})
    blog.configure(approvers="allowed_signers")


def sign_as(blog, name):
    blog.git("config", "copydesk.signingKey", blog.root.parent / name)
