"""The judge `claims` with its default model, which is downloaded on first use."""

import json
import os
import resource
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from copydesk.errors import Held
from copydesk.models import entailment, local
from copydesk.posts.markdown import prose

pytestmark = pytest.mark.slow

# Read before the home is sealed, so that the model is downloaded only once.
HUB_HOME = os.environ.get("HF_HOME") or str(Path.home() / ".cache/huggingface")
SOURCE = {"content/sources/tides/report.txt": "The harbour was dredged in March. Ferries leave every hour.\n"}
BODY = "There is an hourly ferry to leave on. The harbour was dredged in October."


@pytest.fixture
def copydesk(blog, monkeypatch):
    """In a process of its own, since the hub's client reads its variables once."""
    monkeypatch.setenv("HF_HOME", HUB_HOME)
    blog.configure(check={"claims": True})
    blog.write(SOURCE)
    blog.draft(body=BODY)

    def run(*args):
        program = Path(sys.executable).with_name("copydesk")
        return subprocess.run([program, *args], cwd=blog.root, capture_output=True, text=True, check=False)

    return run


def test_a_conflict_is_found_and_found_again_with_no_hub_and_no_model_loaded(copydesk, monkeypatch):
    first = copydesk("check", "tides", "--json")
    [found] = [one for one in json.loads(first.stdout)["posts"][0]["findings"] if one["rule"] == "claims"]
    assert first.returncode == 0 and found["column"] == 39 and "dredged in March" in found["message"]
    monkeypatch.setenv("HF_ENDPOINT", closed_port())
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    again = copydesk("check", "tides", "--json")
    assert (
        again.stdout == first.stdout and "huggingface_hub" in again.stderr and " torch\n" not in again.stderr
    )
    assert "huggingface_hub" not in copydesk("status").stderr


def test_a_hub_that_cannot_be_reached_and_a_damaged_model_are_named(copydesk, blog, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_ENDPOINT", closed_port())
    result = copydesk("check", "tides")
    assert result.returncode == 1 and "could not be downloaded" in result.stderr
    blog.write({"nli/model.safetensors": "cut short", "nli/config.json": "{"})
    blog.configure(check={"claims": True, "claims_model": "nli"})
    result = copydesk("check", "tides")
    assert result.returncode == 1 and "does not load" in result.stderr and "Traceback" not in result.stderr


def test_a_folder_without_a_tokenizer_is_refused(tmp_path):
    import transformers

    labels = dict(enumerate(entailment.Odds._fields))
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    config = transformers.DebertaV2Config(vocab_size=100, id2label=labels, **sizes)
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(tmp_path)
    with pytest.raises(Held, match="lacks its tokenizer"):
        entailment._run(tmp_path, [("A passage.", "A claim.")])


def test_a_download_is_told_in_steps_and_draws_no_bar(capsys):
    told = []
    with local._progress_bar(told.append)(total=120_000_000, mininterval=0, miniters=1) as bar:
        for _ in range(4):
            bar.update(30_000_000)
    assert told == ["60 of 120 MB", "120 of 120 MB"] and capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "least"), [("calibration", 0.75), ("held-out", 0.75), ("summaries", 0.68), ("edits", 0.62)]
)
def test_its_accuracy_on_labelled_cases(copydesk, corpus, tmp_path, name, least):
    """The goal is 75%. The last two sets fall short of it, and their floors only guard what is reached."""
    lines = []
    for group in yaml.safe_load((Path(__file__).parent / f"claims/{name}.yaml").read_text()):
        source = group.get("source") or (corpus / group["corpus"]).read_text()
        for label in ("supported", "unsupported"):
            lines += [
                {"source": source, "text": text, "supported": label == "supported"} for text in group[label]
            ]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, lines)))
    _, score = json.loads(copydesk("eval", tmp_path / "cases.jsonl", "--json").stdout)["scores"]
    print(score)
    assert score["balanced_accuracy"] >= least and len(score["false_alarms"]) <= score["supported"] / 10


def test_a_true_post_of_a_thousand_words_gets_few_warnings(copydesk, blog, corpus):
    """It is also the benchmark. The post looks back on a year, and its sources are two posts of that year."""
    folder, paragraphs = corpus / "posts/express", []
    text = next(folder.glob("2025-01-09-*")).read_text()
    for _, paragraph in prose(text.split("\n---\n", 1)[1], "commonmark"):
        if paragraph.endswith(".") and len(" ".join(paragraphs).split()) < 1000:
            paragraphs.append(paragraph)
    blog.draft(body="\n\n".join(paragraphs))
    sources = {f"content/sources/tides/{file.name}": file.read_bytes() for file in folder.glob("2024-10-*")}
    blog.write(sources | dict.fromkeys(SOURCE))
    for run in ("first", "cached"):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        [post] = json.loads(copydesk("check", "tides", "--evidence", "--json").stdout)["posts"]
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        print(f"{run}: {seconds:.1f} s of CPU, and a peak so far of {after.ru_maxrss / 2**20:.1f} GB")
    warned = [one for one in post["findings"] if one["rule"] == "claims"]
    print(len(" ".join(paragraphs).split()), "words,", len(post["evidence"]), "sentences", *warned, sep="\n")
    assert post["passed"] and len(warned) <= len(post["evidence"]) / 10


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"http://127.0.0.1:{free.getsockname()[1]}"
