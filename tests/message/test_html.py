import pytest

from mailfilter.message.html import render
from mailfilter.message.message import Link


def test_blocks_become_lines_and_inline_tags_split_no_word():
    page = render("<h1>Big\nnews</h1><p>V<b>ia</b>g<!-- x -->ra &amp; more<br>next</p><script>x</script>")
    assert page.text == "Big news\n\nViagra & more\nnext"
    assert page.headings == ["Big news"]


def test_quotes_are_marked_and_links_kept():
    page = render(
        'Yes.<blockquote>Shall we?<blockquote><a href="http://a.example/">see</a></blockquote></blockquote>'
    )
    assert page.text == "Yes.\n\n> Shall we?\n> see"
    assert page.links == [Link("http://a.example/", "see")]


@pytest.mark.parametrize(
    "hiding",
    [
        '<div style="DISPLAY: none"><p style="display:none">padding</p></div>',
        '<span style="visibility:hidden">padding</span>',
        '<span style="font-size:1px">padding</span>',
        '<span style="opacity:0">padding</span>',
        '<div style="height:0;overflow:hidden">padding</div>',
        '<div style="position:absolute;left:-9999px">padding</div>',
        '<font color="#FFFFFF">padding</font>',
        "<p hidden>padding</p>",
        '<style>.a { display: none }</style><p class="a">padding</p>',
    ],
)
def test_hidden_text_is_kept_apart(hiding):
    assert render(f"<p>pitch</p>{hiding}")[:2] == ("pitch", "padding")


@pytest.mark.parametrize(
    "showing",
    [
        '<table><tr><td bgcolor="navy"><font color="white">text</font></td></tr></table>',
        '<a style="color:#fff;background:#06c">text</a>',
        '<div style="font-size:0"><p style="font-size:14px">text</p></div>',
        '<p style="opacity:0.8;text-decoration:none">text</p>',
        '<style>@media (max-width:9px) { .a { display:none } }</style><p class="a">text</p>',
    ],
)
def test_ordinary_styling_hides_nothing(showing):
    assert render(showing)[:2] == ("text", "")
