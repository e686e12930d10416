# SPDX-License-Identifier: MIT OR GPL-2.0-only
"""Prints the text of each cell, label and paragraph of an HTML page. Fails at an element that is not ours."""
import sys
from html.parser import HTMLParser

OURS = set("html meta title style script h2 h3 p div table thead tbody tr th td code details summary "
           "figure figcaption svg g line circle rect text".split())


class Texts(HTMLParser):
    has_script = False

    def handle_starttag(self, tag, attributes):
        assert tag in OURS, tag
        assert not [name for name, _ in attributes if name in ("href", "src") or name.startswith("on")], attributes
        assert tag != "script" or not self.has_script, "a second script"
        self.has_script |= tag == "script"
        print(f"<{tag}>")

    def handle_data(self, data):
        print(data.strip())


Texts().feed(sys.stdin.read())
