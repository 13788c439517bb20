from support.drafts import Desk, post


def test_advance_says_when_no_font_can_set_the_title(tmp_path, monkeypatch):
    monkeypatch.setattr("copydesk.site.build.card_fonts.font_folders", list)
    text = post().replace("title: Kilns", "title: I ❤️ kilns")
    ended = Desk(tmp_path, {"content/posts/kilns.md": text}).advance()
    assert ended.stage == "checked"
    assert "the cover lacks its title: no font on this machine has “❤️”" in ended.notes[0]
