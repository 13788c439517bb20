from copydesk.repo.git import open_repo
from copydesk.repo.objects import MOST_READERS


def test_repositories_that_are_kept_leave_few_processes_and_still_answer(blog):
    repos = [open_repo(blog.root) for _ in range(MOST_READERS + 3)]
    head, *others = [repo.objects.commit_id("HEAD") for repo in repos]
    assert head and set(others) == {head}
    assert sum(repo.objects._git.is_running for repo in repos) == MOST_READERS
    assert repos[0].objects.commit_id("HEAD") == head


def test_a_reader_that_ended_while_idle_is_started_again(blog):
    objects = open_repo(blog.root).objects
    settings = objects.read("HEAD:copydesk.yaml")
    objects._git._process.kill()
    objects._git._process.wait()
    assert objects.read("HEAD:copydesk.yaml") == settings
