# SPDX-License-Identifier: MIT OR GPL-2.0-only
"""Drives a headless Chromium through its DevTools pipe. It waits for answers, and never for time to pass."""
import fcntl
import json
import os
import shutil
import subprocess

FLAGS = ("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
         "--disable-component-update --disable-sync --disable-dev-shm-usage --remote-debugging-pipe").split()


class Browser:
    def __init__(self, profile):
        command = [shutil.which("chromium") or "chromium", *FLAGS, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        its_input, ours_out = os.pipe()
        ours_in, its_output = os.pipe()

        # It reads descriptor 3 and writes 4, which may be among these.
        def connect():
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD, 5) for end in (its_input, its_output)]
            os.dup2(copies[0], 3)
            os.dup2(copies[1], 4)

        self.process = subprocess.Popen(command, preexec_fn=connect, close_fds=False)
        os.close(its_input)
        os.close(its_output)
        self.output, self.input = os.fdopen(ours_out, "wb"), os.fdopen(ours_in, "rb")
        self.unread, self.events, self.session, self.number = b"", [], {}, 0
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")
        self.call("Page.setLifecycleEventsEnabled", enabled=True)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def __enter__(self):
        return self

    # It quits at the end of its input.
    def __exit__(self, *_):
        self.output.close()
        self.process.wait()

    def receive(self):
        while b"\0" not in self.unread:
            more = self.input.read1()
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.number += 1
        self.output.write(json.dumps({"id": self.number, "method": method, "params": params, **self.session}).encode())
        self.output.write(b"\0")
        self.output.flush()
        while (message := self.receive()).get("id") != self.number:
            pass
        assert "result" in message, message
        return message["result"]

    def open(self, path, scripts=True):
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.events.clear()
        loader = self.call("Page.navigate", url=path.as_uri())["loaderId"]
        while not any(event["params"].get("name") == "load" and event["params"].get("loaderId") == loader
                      for event in self.events):
            self.receive()

    def resize(self, width):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)
        assert self.evaluate("innerWidth") == width

    def evaluate(self, expression):
        """The page's policy does not bind this."""
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def click(self, x, y):
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, key):
        code, text = {"Tab": (9, ""), "Enter": (13, "\r")}[key]
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code, text=text)
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)
