"""A real kernel, driven as a student's editor drives it."""

import json
import os
import sys
from dataclasses import dataclass

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

from helpers import environment

STUDENT_PYTHON = os.environ.get("STUDENT_PYTHON", sys.executable)
# Stands in for the module through which Colab's kernel asks the browser for the notebook.
COLAB = """\
import json, sys, types
sys.modules["google.colab"] = sys.modules["google.colab._message"] = types.SimpleNamespace(
    blocking_request=lambda *_, load=json.load, **__: {"ipynb": load(open("browser.json"))},
    __spec__=None,
)"""


@dataclass
class Reply:
    ok: bool
    outputs: list

    @property
    def text(self):
        shown = (
            each.get("text")
            or each.get("data", {}).get("text/plain")
            or "\n".join(each["traceback"])
            for each in self.outputs
        )
        return "\n".join(shown)


class _StudentsKernel(KernelManager):
    @property
    def kernel_spec(self):
        return KernelSpec(
            argv=[STUDENT_PYTHON, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        )


class Editor:
    """`kind` says what the kernel can learn of the notebook.

    "lab" sends cell ids and deletions, "lab-saving" also saves before each run, "classic" only
    saves, and "colab" hands over the live notebook on request.
    """

    def __init__(self, book, folder, kind="lab", **variables):
        self.book, self._folder, self._kind, self._deleted = book, folder, kind, []
        self._manager = _StudentsKernel(transport="ipc", ip=str(folder / ".k"))
        self._manager.start_kernel(cwd=folder, env=environment(PYTHONPATH="", **variables))
        self._client = self._manager.client()
        self._client.start_channels()
        self._client.wait_for_ready(60)
        if kind == "colab":
            self.execute(COLAB)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.stop_channels()
        self._manager.shutdown_kernel(now=True)

    def save(self):
        name = "browser.json" if self._kind == "colab" else "work.ipynb"
        (self._folder / name).write_text(json.dumps(self.book.data))

    def delete(self, id):
        self.book.delete(id)
        self._deleted.append(id)

    def run(self, id):
        if self._kind != "lab":
            self.save()
        metadata = (
            {"cellId": id, "deletedCells": self._deleted} if self._kind.startswith("lab") else {}
        )
        self._deleted = []
        return self.execute("".join(self.book[id]["source"]), metadata)

    def run_all(self):
        """Each code cell's reply. It stops at an error, unless the editor knows the cell's tag."""
        replies = {}
        for cell in self.book.cells:
            if cell["cell_type"] == "code":
                reply = replies[cell["id"]] = self.run(cell["id"])
                may_fail = "raises-exception" in cell["metadata"].get("tags", [])
                if not reply.ok and not (may_fail and self._kind != "colab"):
                    break
        return replies

    def execute(self, code, metadata=None):
        content = {"code": code, "silent": False, "store_history": True, "allow_stdin": False}
        request = self._client.session.msg("execute_request", content, metadata=metadata or {})
        self._client.shell_channel.send(request)
        outputs = []
        while True:
            message = self._client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") != request["header"]["msg_id"]:
                continue
            if message["content"].get("execution_state") == "idle":
                break
            if message["msg_type"] in ("stream", "display_data", "execute_result", "error"):
                outputs.append(message["content"])
        return Reply(not any("traceback" in each for each in outputs), outputs)
