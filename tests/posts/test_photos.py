from io import BytesIO

import pillow_heif
import pytest
from PIL import Image, PngImagePlugin

from copydesk.posts.photos import faults_of, for_the_web
from support.blog import Blog, post_text

XMP = b'<x:xmpmeta><rdf:Description exif:GPSLatitude="51,30.2N"/></x:xmpmeta>'


def photo(format="JPEG", size=(64, 32), *, at=51.0, turn=1, **options):
    """Red on the left, and blue on the right."""
    image, exif = Image.new("RGB", size, "blue"), Image.Exif()
    image.paste("red", (0, 0, size[0] // 2, size[1]))
    exif[0x0112] = turn
    exif.get_ifd(0x8825).update({1: "N", 2: (at, 0.0, 0.0)})
    image.save(out := BytesIO(), format, exif=exif.tobytes(), **options)
    return out.getvalue()


def opened(data):
    return Image.open(BytesIO(data))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_position_is_found_in_exif_or_xmp_and_removed_with_no_change_to_a_pixel(format):
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", XMP.decode(), zip=True)
    plain = {"lossless": True, "icc_profile": b"colours"}
    assert faults_of(photo(format, at=0.0)) == []
    for data in (photo(format, **plain), photo(format, at=0.0, xmp=XMP, pnginfo=text, **plain)):
        assert faults_of(data) == ["position"]
        mended = opened(for_the_web(data, "a"))
        assert mended.tobytes() == opened(data).tobytes() and mended.format == format
        assert not (mended.getexif() or mended.info.get("xmp")) and mended.info["icc_profile"] == b"colours"


def test_a_large_photo_on_its_side_comes_out_upright_and_small():
    data = photo(size=(4032, 3024), turn=6)
    assert faults_of(data) == ["position", "size", "sideways"]
    mended = for_the_web(data, "a.jpg")
    image = opened(mended)
    assert faults_of(mended) == [] and image.height > 2500 and image.width < 2000
    assert image.getpixel((1800, 10))[0] > 200 and image.getpixel((10, 2500))[2] > 200


def test_an_animation_keeps_its_frames():
    frames = {"save_all": True, "append_images": [Image.new("RGB", (64, 32))], "duration": [40, 70]}
    image = opened(for_the_web(photo("WEBP", **frames), "a.webp"))
    image.seek(1)
    image.load()
    assert (image.n_frames, image.info["duration"], dict(image.getexif())) == (2, 70, {})


def test_no_position_is_committed_and_the_named_command_mends_the_post(tmp_path):
    pillow_heif.register_heif_opener()
    blog, folder = Blog.init(tmp_path / "blog"), "content/posts/tides"
    text = post_text(body="![A](a.jpg) ![B](my%20b.HEIC)", cover="false", share="false")
    files = {"index.md": text, "a.jpg": photo(), "my b.HEIC": photo("HEIF"), "a.xmp": XMP}
    blog.write({f"{folder}/{name}": data for name, data in files.items()})
    blog.git("add", ".")
    said = blog.run("advance", "tides").output
    assert (said.count("[photo-position]"), said.count("[photo-format]")) == (3, 1)
    assert "`copydesk photos tides`" in said and blog.git("log", "--", folder) == ""

    blog.ok("photos", "tides")
    assert "photo" not in blog.ok("advance", "tides")
    assert sorted(path.name for path in (blog.root / folder).iterdir()) == ["a.jpg", "index.md", "my b.jpg"]
    assert blog.git("log", "--oneline", "--", f"{folder}/*.jpg", f"{folder}/*.HEIC").count("\n") == 0
    kept = {path.name: path.read_bytes() for path in blog.root.glob(".git/copydesk/originals/*/*")}
    assert kept == {name: data for name, data in files.items() if name != "index.md"}
