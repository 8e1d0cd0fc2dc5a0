from tests.site.markup import ParsedPage

HTML = """
<a href="next/#top">Next</a>
<form id="main" method="POST">
  <input name="title" value="A &amp; B"><input name="off" disabled><input type="file" name="file">
  <input type="checkbox" name="flag" checked><input type="radio" name="size" value="s">
  <select name="kind"><option value="a"><option value="b" selected></select>
  <textarea name="notes">\nText</textarea>
  <button type="button">Ignored</button><button name="go" value="1">Go</button>
</form>
<input form="main" name="outside" value="2"><button form="main" formaction="/other/">Other</button>
"""


def test_a_form_gives_what_a_browser_would_submit():
    page = ParsedPage("/page/", HTML)
    [form] = page.forms
    assert (page.links, form.method) == (["/page/next/"], "post")
    assert form.buttons == [("/page/", {"go": "1"}), ("/other/", {})]
    assert form.get_initial_data() == {
        "title": ["A & B"],
        "flag": ["on"],
        "kind": ["b"],
        "notes": ["Text"],
        "outside": ["2"],
    }
    assert form.build_valid_data()["size"] == "s"
