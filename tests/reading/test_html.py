import pytest

from spacy_qgen import QGenError
from spacy_qgen.reading.html import read_html

PAGE = """<!DOCTYPE html><html><head><meta charset="{}"><title>Dams</title><style>p {{}}</style></head>
<body class="sidebar"><header><h1>Alder Weekly</h1></header><nav>Home</nav>
<div class="cookie-banner">We use cookies.</div><div><a href="/">News</a> | <a href="/s">Sport</a></div>
<form><div id="content"><h2>The dam<span class="mw-editsection">[edit]</span></h2><!-- a note -->
<p>Zoë <a href="q">Quill</a> built<sup><a href="#n1">1</a></sup> the “<b>d</b>am”
   in&nbsp;1931.<sup>[2]</sup><span hidden>No.</span><script>document.write("<p>x")</script>
<p>It holds 10<sup>6</sup> tons, and 1 &lt; 2.<br>It is old.<br> <br>It leaks.
<figure><img src="a.png"><figcaption>The dam in winter.</figcaption></figure>
<ul><li><p>A gate</p><li>A wall</ul><table><tr><td>Built<td>1931</table></div></form>
<aside>Read more</aside><footer>© Alder</footer>"""
PAGE_TEXT = (
    "## The dam\n\nZoë Quill built the “dam” in 1931.\n\nIt holds 10⁶ tons, and 1 < 2. It is old."
    "\n\nIt leaks.\n\n- A gate\n\n- A wall\n\n- Built: 1931"
)


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("utf-8", "utf-8"), ("", "utf-8"), ("", "utf-16"), ("", "cp1252"), ("iso-8859-1", "cp1252"),
     ("macintosh", "mac-roman")],
)  # fmt: skip
def test_a_web_page_gives_its_prose(declared, encoding):
    assert read_html(PAGE.format(declared).encode(encoding), "a.html").text == PAGE_TEXT


def test_the_main_part_is_all_that_is_read_however_deep():
    page = f"<div>Sign in now.</div><main>{'<div><b>' * 1500}The dam is old.</main>"
    assert read_html(page.encode(), "a.html").text == "The dam is old."


def read(markup):
    return read_html(markup.encode(), "a.html")


@pytest.mark.parametrize("markup", ["<div id=app></div><script>go()</script>", ""])
def test_a_page_with_no_text(markup):
    with pytest.raises(QGenError, match=r"^a\.html: the page has no text"):
        read(markup)


@pytest.mark.parametrize("between", ["<hr>", "<figure></figure>", "<form></form>", "<nav>Home</nav>"])
def test_blocks_are_apart_without_white_space(between):
    assert (
        read(f"<div>Born in 1867{between}2 prizes followed.</div>").text
        == "Born in 1867\n\n2 prizes followed."
    )


@pytest.mark.parametrize(
    "unseen",
    [
        "<del>1887</del>",
        "<span style='text-decoration: line-through'>1887</span>",
        "<span hidden>1887</span>",
        "<style>p, .old { color: red; display: none }</style><span class='a old'>1887</span>",
        "<style>/* old */ span#old{visibility:hidden}</style><span id=old>1887</span>",
    ],
)
def test_what_is_hidden_or_struck_out_is_left_out_and_counted(unseen):
    document = read(f"<div>It opened in {unseen} 1889.</div>")
    assert (document.text, document.left_out) == ("It opened in 1889.", {"hidden or struck-out text": 1})


@pytest.mark.parametrize(
    "markup",
    [
        "<section id=consent><h2>Informed choice</h2>{}</section>",
        "<div id=navigation><h2>Navigation</h2>{}</div>",
        "<div class=section id=comments><h2>Comments</h2>{}</div>",
        "<p>So <a class='reference internal' href='#x'>{}</a> It is old.",
        "<style>.tab {{display: none}} .tab.on {{display: block}}</style><div class='tab on'>{}</div>",
        "<style>@media print {{ .a {{display: none}} }}</style><div class=a>{}</div>",
        "<div style='display: none'><h1>Dams</h1>{}</div>",
        "<div hidden=until-found>{}</div>",
        "<pre>1.  Scope\n\n   {}\n   It has two gates, and a wall of stone.</pre>",
    ],
)
def test_real_text_stays_whatever_its_element_is_called(markup):
    assert "Mara built the dam." in read(markup.format("Mara built the dam.")).text


@pytest.mark.parametrize(
    "markup",
    [
        "<div id=cookie-consent>Cookies make it better.</div>",
        "<section id=comments><h2>Comments</h2><p class=comment>Nice dam.</section>",
        "<div class=related-posts>Ferries are old.</div>",
        "<ul><li><a href=/a>How ferries work</a></ul>",
        "<div role=dialog>Sign in.</div>",
    ],
)
def test_furniture_is_left_out_and_counted(markup):
    document = read(f"<p>The dam is old.</p>{markup}")
    assert (document.text, document.left_out) == ("The dam is old.", {"menus, banners and link boxes": 1})


def test_lists_keep_their_shape_and_the_links_that_they_name():
    markup = """<p>The lake feeds these two rivers:
    <ul><li><a href=o>Orla</a><ul><li>Its delta</ul><li>Fenn</ul>
    <dl><dt>weir<dd>a low dam</dl>"""
    assert read(markup).text.split("\n\n")[1:] == ["- Orla", "  - Its delta", "- Fenn", "weir: a low dam"]


@pytest.mark.parametrize("code", ["<code>It prints the sum of them.</code>", "total = sum(xs)\nprint(total)"])
def test_code_leaves_a_mark(code):
    document = read(f"<p>Add them.<pre>{code}</pre>")
    assert (document.text, document.left_out) == ("Add them.\n\n[code]", {"code blocks": 1})


def test_a_page_with_too_many_tags_is_refused():
    with pytest.raises(QGenError, match="2,000,000 tags, the limit"):
        read("<p>" * 2_000_001)
