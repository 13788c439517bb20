"""A withdrawal is done when the page is seen to be gone, and not before."""


def record_versions(blog):
    found = blog.git("--git-dir=../remote.git", "grep", "-h", '"version"', "copydesk-ledger", "--", "posts")
    return {line.strip(" ,")[-1] for line in found.splitlines()}


def test_the_page_comes_down_though_the_post_and_its_entry_were_deleted_after_the_withdrawal(public):
    blog = public.blog
    public.pushed()
    public.pushed("eels", body="They travel far.")
    blog.ok("publish")
    blog.ok("withdraw", "tides")
    blog.git("push", "--no-verify")
    # The eels go too, but nobody withdrew them.
    blog.git("rm", "content/posts/*.md", "content/manifest/*.yaml")
    blog.commit()
    blog.git("push", "--no-verify")
    public.clone("runner", "--depth=1").ok("publish")
    assert public.page() is None and public.page("eels")
    assert record_versions(blog) == {"1"} and "Nothing is due" in blog.ok("publish")
